package etlbench.report;

import static java.util.Objects.requireNonNull;

import etlbench.failure.Failure;
import etlbench.files.Folders;
import etlbench.results.Results;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;

/** The files of one benchmark in the user's folder. */
public final class ReportFiles {
    private static final DateTimeFormatter FILE_TIME = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH-mm-ss.SSS'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private final Path folder;
    private final String time;

    /** Refuses now what would otherwise fail after the first trial. */
    public ReportFiles(Path folder, Instant startedAt) {
        this.folder = writable(folder);
        this.time = FILE_TIME.format(startedAt);
        CsvHistory.read(history());
    }

    /** The folder's full path, or a refusal. */
    public static Path writable(Path given) {
        Path folder = given.toAbsolutePath().normalize();
        Path existing = folder.resolve("results");
        while (!Files.exists(existing)) {
            existing = requireNonNull(existing.getParent());
        }
        if (!Files.isDirectory(existing) || !Files.isWritable(existing)) {
            throw Failure.refused(
                    "Cannot write the reports in " + existing + ". Pass --out with a folder that you may write to.");
        }
        return folder;
    }

    public Path logFolder() {
        return folder.resolve("results").resolve(time + "-logs");
    }

    public void save(Results results) {
        String json = JsonReport.render(results);
        Folders.replace(folder.resolve("results").resolve(time + ".json"), json);
        Folders.replace(folder.resolve("results/latest.json"), json);
        Folders.replace(folder.resolve("benchmark_report.txt"), TextReport.render(results));
        Folders.replace(history(), CsvHistory.read(history()).with(results));
        Overview.of(List.of(results), Overview.Forecast.NONE).save(folder);
    }

    private Path history() {
        return folder.resolve("benchmark_report.csv");
    }

    @Override
    public String toString() {
        return "benchmark_report.html, .md, .txt and .csv, and results/" + time + ".json with the charts, in " + folder;
    }
}
