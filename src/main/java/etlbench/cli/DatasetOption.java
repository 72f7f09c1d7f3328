package etlbench.cli;

import static java.util.Objects.requireNonNullElse;

import etlbench.dataset.Dataset;
import etlbench.dataset.Datasets;
import etlbench.files.Home;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flag that names a built-in dataset. */
final class DatasetOption {
    @Option(
            names = "--dataset",
            paramLabel = "NAME",
            description =
                    "full (the default), a number of rows such as 100k or 2m, geo, indexed, wide, many, events, readings or types.")
    private @Nullable String name;

    boolean isGiven() {
        return name != null;
    }

    Dataset dataset() {
        return named(requireNonNullElse(name, "full"));
    }

    static Dataset named(String dataset) {
        return Datasets.named(dataset, List.of(Path.of("data"), Home.data()));
    }
}
