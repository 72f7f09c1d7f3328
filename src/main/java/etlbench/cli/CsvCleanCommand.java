package etlbench.cli;

import etlbench.csvtool.Segments;
import etlbench.progress.Units;
import java.io.IOException;
import java.nio.file.Files;
import picocli.CommandLine.Command;

@Command(
        description = "Remove the file's manifest, and the segments that bench wrote for it.",
        footer = "  bench csv clean --file-path products.csv")
final class CsvCleanCommand extends CsvFileCommand {
    @Override
    String run() throws IOException {
        Segments segments = segments();
        String removed = "Removed " + (manifest().remove() ? "the manifest and " : "")
                + Units.count(segments.remove(), "segment") + ".\n";
        return removed
                + (Files.exists(segments.folder())
                        ? "Kept what others wrote or changed in " + segments.folder() + ".\n"
                        : "");
    }
}
