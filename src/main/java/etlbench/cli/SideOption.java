package etlbench.cli;

import etlbench.postgres.ConnectionSettings;
import etlbench.postgres.Endpoint;
import etlbench.postgres.Side;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flag that says where one side is. */
abstract class SideOption {
    /** {@code --source}. */
    static final class Source extends SideOption {
        @Option(
                names = "--source",
                paramLabel = "URL",
                description = "postgresql://user@host:port/database. Default: SOURCEDB or ORIGIN_*.")
        private @Nullable String url;

        Source() {
            super(Side.SOURCE);
        }

        @Override
        @Nullable
        String url() {
            return url;
        }
    }

    /** {@code --target}. */
    static final class Target extends SideOption {
        @Option(
                names = "--target",
                paramLabel = "URL",
                description = "postgresql://user@host:port/database. Default: TARGETDB or TARGET_*.")
        private @Nullable String url;

        Target() {
            super(Side.TARGET);
        }

        @Override
        @Nullable
        String url() {
            return url;
        }
    }

    private final Side side;

    private SideOption(Side side) {
        this.side = side;
    }

    abstract @Nullable String url();

    boolean isSet(ConnectionSettings settings) {
        return settings.find(side, url()).isPresent();
    }

    ConnectionSettings.Found require(ConnectionSettings settings) {
        return settings.require(side, url());
    }

    /** Tells the user which it is, and where that came from. */
    Endpoint endpoint(SettingsOption settings) {
        return announce(side, require(settings.read()));
    }

    static Endpoint announce(Side side, ConnectionSettings.Found found) {
        Terminal.STDERR.note(
                (side == Side.SOURCE ? "Source: " : "Target: ") + found.endpoint() + " (from " + found.origin() + ")");
        return found.endpoint();
    }
}
