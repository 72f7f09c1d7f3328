package etlbench.report;

import etlbench.failure.Failure;
import etlbench.results.Results;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Reads what earlier benchmarks wrote. */
public final class StoredResults {
    private StoredResults() {}

    /** A JSON file holds one benchmark, and a CSV history one for each dataset. */
    public static List<Results> read(Path file) {
        return isHistory(file) ? CsvResults.read(existing(file)) : List.of(readJson(file));
    }

    public static Results readJson(Path file) {
        if (isHistory(file)) {
            throw Failure.refused(file + " does not keep each run. Pass a JSON file from the folder results.");
        }
        return JsonReport.read(existing(file));
    }

    private static boolean isHistory(Path file) {
        return file.toString().matches("(?is).*\\.[ct]sv");
    }

    private static Path existing(Path file) {
        if (!Files.exists(file) || Files.isDirectory(file)) {
            throw Failure.refused(
                    "There is no file " + file + ". Pass the JSON files that test-all wrote in the folder results.");
        }
        return file;
    }
}
