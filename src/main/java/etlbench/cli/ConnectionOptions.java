package etlbench.cli;

import static java.util.Objects.requireNonNullElse;

import etlbench.postgres.ConnectionSettings;
import etlbench.postgres.Endpoint;
import etlbench.postgres.Endpoints;
import etlbench.postgres.Side;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say where the source and the target are. */
final class ConnectionOptions {
    @Option(
            names = "--source",
            paramLabel = "URL",
            description = "postgresql://user@host:port/database. Default: SOURCEDB or ORIGIN_*.")
    private @Nullable String source;

    @Option(
            names = "--target",
            paramLabel = "URL",
            description = "postgresql://user@host:port/database. Default: TARGETDB or TARGET_*.")
    private @Nullable String target;

    @Option(names = "--env", paramLabel = "FILE", description = "Read the variables from this file. Default: .env.")
    private @Nullable Path file;

    /** Whether the user has said anything at all about servers. */
    boolean areGiven() {
        ConnectionSettings settings = settings();
        return file != null
                || settings.find(Side.SOURCE, source).isPresent()
                || settings.find(Side.TARGET, target).isPresent();
    }

    boolean namesTarget() {
        return target != null;
    }

    Endpoint source() {
        return announce(Side.SOURCE, settings().require(Side.SOURCE, source));
    }

    Endpoint target() {
        return announce(Side.TARGET, settings().require(Side.TARGET, target));
    }

    Endpoints both() {
        ConnectionSettings settings = settings();
        ConnectionSettings.Found from = settings.require(Side.SOURCE, source);
        ConnectionSettings.Found to = settings.require(Side.TARGET, target);
        return new Endpoints(announce(Side.SOURCE, from), announce(Side.TARGET, to));
    }

    static void announce(Endpoints endpoints, String origin) {
        announce(Side.SOURCE, new ConnectionSettings.Found(endpoints.source(), origin));
        announce(Side.TARGET, new ConnectionSettings.Found(endpoints.target(), origin));
    }

    private static Endpoint announce(Side side, ConnectionSettings.Found found) {
        Terminal.STDERR.note(
                (side == Side.SOURCE ? "Source: " : "Target: ") + found.endpoint() + " (from " + found.origin() + ")");
        return found.endpoint();
    }

    private ConnectionSettings settings() {
        ConnectionSettings environment = ConnectionSettings.ofEnvironment();
        Path chosen = requireNonNullElse(file, Path.of(".env"));
        return file != null || Files.isRegularFile(chosen) ? environment.withFile(chosen) : environment;
    }
}
