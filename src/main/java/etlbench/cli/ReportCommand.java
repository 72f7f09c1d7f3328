package etlbench.cli;

import etlbench.failure.Failure;
import etlbench.report.Overview;
import etlbench.report.ReportFiles;
import etlbench.report.StoredResults;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Render stored results as a page, Markdown and chart images, and say which method to pick.",
        footer = {"  bench report results/*.json --rows 500m", "  bench report benchmark_report.csv"})
final class ReportCommand implements Runnable {
    @Parameters(
            paramLabel = "FILE",
            description = "JSON files from results/, or a benchmark_report.csv. Default: results/latest.json.")
    private List<Path> files = List.of(Path.of("results/latest.json"));

    @Option(
            names = "--rows",
            paramLabel = "N",
            converter = Quantities.Rows.class,
            description = "Estimate time and memory for this many rows, from two or more sizes of a dataset.")
    private @Nullable Long rows;

    @Option(
            names = "--memory-limit",
            paramLabel = "SIZE",
            converter = Quantities.Size.class,
            description = "Flag the estimates above this, such as 2g. Default: the benchmark's own limit.")
    private @Nullable Long memoryLimit;

    @Option(names = "--out", paramLabel = "DIR", description = "Write the reports here. Default: the current folder.")
    private Path out = Path.of("");

    @Override
    public void run() {
        if (memoryLimit != null && rows == null) {
            throw Failure.refused("--memory-limit applies to estimates. Pass --rows too.");
        }
        Path folder = ReportFiles.writable(out);
        Overview overview = Overview.of(
                files.stream()
                        .flatMap(file -> StoredResults.read(file).stream())
                        .toList(),
                new Overview.Forecast(rows, memoryLimit));
        overview.save(folder);
        Terminal.STDERR.result(overview.summary());
        Terminal.STDERR.note(
                "Wrote benchmark_report.html, benchmark_report.md and the charts results/*.svg in " + folder);
    }
}
