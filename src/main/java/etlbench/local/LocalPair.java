package etlbench.local;

import etlbench.failure.Failure;
import etlbench.files.Folders;
import etlbench.postgres.Endpoint;
import etlbench.postgres.Endpoints;
import etlbench.postgres.Session;
import etlbench.postgres.Side;
import etlbench.progress.Progress;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;

/** A source and a target server on this machine, whose data is kept between runs. One process at a time holds a pair. */
public final class LocalPair implements AutoCloseable {
    private static final int LASTING_SOURCE_PORT = 5434;
    private static final int LASTING_TARGET_PORT = 5433;
    private static final String TARGET_DATABASE = "target";

    /** The two pairs that a user may have. */
    public enum Kind {
        /** Runs on free ports for the length of one benchmark. */
        PRIVATE,
        /** Runs on fixed ports until it is stopped. */
        LASTING;

        public Path folder() {
            return ServerAccount.serversFolder().resolve(name().toLowerCase(Locale.ROOT));
        }

        public boolean exists() {
            return Files.exists(folder().resolve("password"));
        }
    }

    private final Kind kind;
    private final Path folder;
    private final FileChannel lock;

    public LocalPair(Kind kind) {
        this.kind = kind;
        this.folder = kind.folder();
        try {
            ServerAccount.createReachable(folder);
            lock = FileChannel.open(
                    folder.resolveSibling(folder.getFileName() + ".lock"),
                    StandardOpenOption.CREATE,
                    StandardOpenOption.WRITE);
            if (lock.tryLock() == null) {
                lock.close();
                throw Failure.refused(
                        "Another benchmark is using the local servers in " + folder + ". Wait for it to end.");
            }
        } catch (IOException e) {
            throw Failure.refused(
                    "Cannot keep local servers in " + folder
                            + ". Set XDG_CACHE_HOME to a folder that you may write to.",
                    e);
        }
    }

    /** Whether this is the source that {@code setup-local} made, and so ours to seed. */
    public static boolean isLastingSource(Endpoint endpoint) {
        return endpoint.isLoopback()
                && endpoint.port() == LASTING_SOURCE_PORT
                && Kind.LASTING.exists()
                && endpoint.equals(new Endpoint(
                        endpoint.host(),
                        endpoint.port(),
                        "postgres",
                        Cluster.USER,
                        password(Kind.LASTING.folder()),
                        endpoint.options()));
    }

    /** Starts both servers, creating them on first use. */
    public Endpoints start(Progress progress) {
        Installation installation = installation();
        String password = password(folder);
        progress.note("Starting two PostgreSQL " + installation.version() + " servers in " + folder);
        if (kind == Kind.PRIVATE) {
            // A killed benchmark leaves them running, on ports that only it knew.
            stop();
        }
        Endpoint source = start(new Cluster(folder.resolve("source"), installation), LASTING_SOURCE_PORT, password);
        Endpoint target = start(new Cluster(folder.resolve("target"), installation), LASTING_TARGET_PORT, password);
        try (Session session = Session.open(target, Side.TARGET)) {
            if (!session.holds("SELECT EXISTS (SELECT FROM pg_database WHERE datname = ?)", TARGET_DATABASE)) {
                session.execute("CREATE DATABASE " + TARGET_DATABASE);
            }
        }
        allowPageReads(source);
        return new Endpoints(source, target.withDatabase(TARGET_DATABASE));
    }

    /** Installs what {@code --reader pages} needs, if the server has it. Only for a database of a local pair. */
    public static void allowPageReads(Endpoint database) {
        try (Session session = Session.open(database, Side.TARGET)) {
            if (session.holds(
                    "SELECT EXISTS (SELECT FROM pg_available_extensions WHERE name = 'pageinspect' AND installed_version IS NULL)")) {
                session.execute("CREATE EXTENSION pageinspect SCHEMA public");
            }
        }
    }

    private Endpoint start(Cluster cluster, int lastingPort, String password) {
        int port = kind == Kind.LASTING ? lastingPort : Cluster.freePort();
        cluster.create(password);
        if (!cluster.isRunning()) {
            cluster.start(port);
        }
        return new Endpoint("127.0.0.1", port, "postgres", Cluster.USER, password, Map.of());
    }

    public void stop() {
        // A server's own pg_ctl may have been uninstalled since, and any version can stop any other.
        Installation installation = null;
        for (String name : List.of("source", "target")) {
            if (Files.exists(folder.resolve(name).resolve("data/postmaster.pid"))) {
                installation = installation == null ? Installation.preferred() : installation;
                new Cluster(folder.resolve(name), installation).stop();
            }
        }
    }

    /** Stops the servers and deletes their data. */
    public void remove() {
        stop();
        Folders.delete(folder);
    }

    /** Lets go of the pair. A private one stops. */
    @Override
    public void close() {
        // Ctrl-C may have left the flag set, and the servers must stop all the same.
        Thread.interrupted();
        try (lock) {
            if (kind == Kind.PRIVATE) {
                stop();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Installation installation() {
        OptionalInt version = Cluster.versionOf(folder.resolve("source"));
        if (version.isEmpty()) {
            return Installation.preferred();
        }
        return Installation.ofVersion(version.getAsInt())
                .orElseThrow(() -> Failure.refused("The servers in " + folder + " need PostgreSQL " + version.getAsInt()
                        + ", which is no longer installed. Install it, or remove them with: bench clean-local"));
    }

    private static String password(Path folder) {
        Path file = folder.resolve("password");
        try {
            if (!Files.exists(file)) {
                byte[] random = new byte[18];
                new SecureRandom().nextBytes(random);
                Folders.createSecret(file, HexFormat.of().formatHex(random));
            }
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
