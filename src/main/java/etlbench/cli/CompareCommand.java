package etlbench.cli;

import etlbench.report.ChangeReport;
import etlbench.report.StoredResults;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        description =
                "Show what changed between two benchmarks. Exits with 1 on a new failure, a method that vanished or a real slowdown.",
        footer = "  bench compare baseline.json results/latest.json")
final class CompareCommand implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "OLD", description = "The earlier benchmark's JSON file.")
    private Path older = Path.of("");

    @Parameters(index = "1", paramLabel = "NEW", description = "The later one's.")
    private Path newer = Path.of("");

    @Override
    public Integer call() {
        ChangeReport report = new ChangeReport(StoredResults.readJson(older), StoredResults.readJson(newer));
        Terminal.STDERR.result(report.toString());
        return report.regressions() == 0 ? Main.DONE : Main.FAILED;
    }
}
