package etlbench.cli;

import etlbench.dataset.Dataset;
import etlbench.dataset.Seeder;
import etlbench.local.LocalPair;
import etlbench.local.SettingsFile;
import etlbench.postgres.Endpoints;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description =
                "Start a lasting pair of servers on ports 5434 and 5433, seed it, and write its settings to .env.",
        footer = "  bench setup-local --dataset 2m")
final class SetupLocalCommand implements Runnable {
    @Mixin
    private DatasetOption datasetOption;

    @Option(
            names = "--env",
            paramLabel = "FILE",
            description = "Write the settings here instead. A file that exists is left alone.")
    private Path file = Path.of(".env");

    @Override
    public void run() {
        Dataset dataset = datasetOption.dataset();
        try (LocalPair pair = new LocalPair(LocalPair.Kind.LASTING)) {
            Endpoints endpoints = pair.start(Terminal.STDERR);
            ConnectionOptions.announce(endpoints, "setup-local");
            boolean written = SettingsFile.write(file, endpoints);
            new Seeder(dataset).seed(endpoints.source(), Terminal.STDERR);
            Terminal.STDERR.result("The local pair is running. "
                    + (written
                            ? "Its settings are in " + file + ".\n"
                            : file + " holds other settings and was left alone. To use the pair, pass --env "
                                    + SettingsFile.spare() + "\n"));
        }
    }
}
