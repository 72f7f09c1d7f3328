package etlbench.cli;

import etlbench.files.Home;
import etlbench.method.Methods;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The flag that adds plugins. */
final class MethodOptions {
    @Option(names = "--methods", paramLabel = "DIR", description = "Add the plugins in this folder. Repeatable.")
    private List<Path> folders = new ArrayList<>();

    Methods discover() {
        List<Path> all = new ArrayList<>(List.of(Home.methods()));
        all.addAll(folders);
        return new Methods(all);
    }
}
