package etlbench.cli;

import etlbench.csvtool.Manifest;
import etlbench.csvtool.Segments;
import etlbench.progress.Units;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

@Command(
        description = "Remove the manifest and the segments that bench wrote for the file.",
        footer = "  bench csv clean --file-path products.csv")
final class CsvCleanCommand extends CsvFileCommand {
    @Override
    String run() throws IOException {
        Segments segments = segments();
        Manifest manifest = manifest();
        String removed = "Removed " + (manifest.remove() ? "the manifest and " : "")
                + Units.count(segments.remove(), "segment") + ".\n";
        List<String> kept = Stream.of(manifest.file(), segments.folder())
                .filter(Files::exists)
                .map(Path::toString)
                .toList();
        return removed + (kept.isEmpty() ? "" : "Kept what others wrote or changed: " + String.join(", ", kept) + "\n");
    }
}
