package etlbench.method;

import etlbench.files.Home;
import java.nio.file.Path;
import java.util.Optional;

/** Finds the build of a shipped plugin without reading any manifest. */
public final class BuiltPlugin {
    private BuiltPlugin() {}

    /** For the launcher: prints the folder, if there is one. */
    public static void main(String[] arguments) {
        folder(arguments[0]).ifPresent(System.out::println);
    }

    /** Empty unless the plugin is built from its present files. */
    public static Optional<Path> folder(String name) {
        PluginFolder plugin = new PluginFolder(Home.methods().resolve(name));
        Build build = new Build(new ProcessBuilder(), plugin.buildFolder(), plugin.fingerprint());
        return build.isDone() ? Optional.of(build.folder()) : Optional.empty();
    }
}
