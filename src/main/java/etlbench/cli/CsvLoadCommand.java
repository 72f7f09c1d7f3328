package etlbench.cli;

import etlbench.csvtool.LoadScript;
import etlbench.progress.Units;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description = "Run a script once for each segment, with the segment's path as its argument.",
        footer = "  bench csv load --file-path products.csv --script-path examples/load-segment.sh --pool-size 4")
final class CsvLoadCommand extends CsvFileCommand {
    @Option(
            names = "--script-path",
            paramLabel = "FILE",
            required = true,
            description = "The script. It must be executable.")
    private Path script = Path.of("");

    @Option(
            names = "--pool-size",
            paramLabel = "N",
            converter = Quantities.Count.class,
            description = "How many run at once. Default: one for each processor.")
    private int poolSize = Runtime.getRuntime().availableProcessors();

    @Override
    String run() throws IOException {
        return "Loaded " + Units.count(new LoadScript(script, Terminal.STDERR).run(segments(), poolSize), "segment")
                + ".\n";
    }
}
