package etlbench.cli;

import etlbench.postgres.ConnectionSettings;
import etlbench.postgres.Endpoint;
import etlbench.postgres.Endpoints;
import etlbench.postgres.Side;
import picocli.CommandLine.Mixin;

/** The flags of a command that has both a source and a target. */
final class ConnectionOptions {
    @Mixin
    private SideOption.Source source;

    @Mixin
    private SideOption.Target target;

    @Mixin
    private SettingsOption settings;

    /** Whether the user has said anything at all about servers. */
    boolean areGiven() {
        ConnectionSettings read = settings.read();
        return settings.isGiven() || source.isSet(read) || target.isSet(read);
    }

    boolean namesTarget() {
        return target.url() != null;
    }

    Endpoint source() {
        return source.endpoint(settings);
    }

    Endpoint target() {
        return target.endpoint(settings);
    }

    Endpoints both() {
        ConnectionSettings read = settings.read();
        ConnectionSettings.Found from = source.require(read);
        ConnectionSettings.Found to = target.require(read);
        return new Endpoints(SideOption.announce(Side.SOURCE, from), SideOption.announce(Side.TARGET, to));
    }

    static void announce(Endpoints endpoints, String origin) {
        SideOption.announce(Side.SOURCE, new ConnectionSettings.Found(endpoints.source(), origin));
        SideOption.announce(Side.TARGET, new ConnectionSettings.Found(endpoints.target(), origin));
    }
}
