package etlbench.cli;

import static java.util.Objects.requireNonNullElse;

import etlbench.postgres.ConnectionSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flag that names the file of connection settings. */
final class SettingsOption {
    @Option(names = "--env", paramLabel = "FILE", description = "Read those variables from this file. Default: .env.")
    private @Nullable Path file;

    boolean isGiven() {
        return file != null;
    }

    ConnectionSettings read() {
        ConnectionSettings environment = ConnectionSettings.ofEnvironment();
        Path chosen = requireNonNullElse(file, Path.of(".env"));
        return file != null || Files.isRegularFile(chosen) ? environment.withFile(chosen) : environment;
    }
}
