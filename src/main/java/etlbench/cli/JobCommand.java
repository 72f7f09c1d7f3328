package etlbench.cli;

import etlbench.job.sql.SqlJob;
import etlbench.progress.Units;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description =
                "Run a job file: a query into a table (.conf, as PELT reads them), or Parquet files from S3 into a"
                        + " table (.yml, as s3-parquet-to-postgres reads them).",
        footer = {"  bench job examples/orders.conf", "  bench job examples/readings.yml"})
final class JobCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = "The job. Paths in it start from the current folder.")
    private Path file = Path.of("");

    @Option(names = "--overwrite", description = "Let a CSV destination replace a file that bench did not write.")
    private boolean overwrite;

    @Override
    public Integer call() {
        long start = System.nanoTime();
        long rows = new SqlJob(file, overwrite, Terminal.STDERR).run();
        Terminal.STDERR.result("Moved " + Units.count(rows, "row") + " in "
                + Units.seconds((System.nanoTime() - start) / 1e9) + ".\n");
        return Main.DONE;
    }
}
