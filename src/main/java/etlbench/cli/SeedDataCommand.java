package etlbench.cli;

import etlbench.dataset.Dataset;
import etlbench.dataset.Seeder;
import etlbench.postgres.Endpoint;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        description = "Put a dataset into the source. It replaces no table that it did not create.",
        footer = "  bench seed-data --dataset indexed")
final class SeedDataCommand implements Runnable {
    @Mixin
    private DatasetOption datasetOption;

    @Mixin
    private SideOption.Source sourceOption;

    @Mixin
    private SettingsOption settings;

    @Override
    public void run() {
        Dataset dataset = datasetOption.dataset();
        Endpoint source = sourceOption.endpoint(settings);
        new Seeder(dataset).seed(source, Terminal.STDERR);
        Terminal.STDERR.result("The dataset " + dataset.name() + " is in " + source + ".\n");
    }
}
