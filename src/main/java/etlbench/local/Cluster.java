package etlbench.local;

import etlbench.failure.Failure;
import etlbench.files.Folders;
import etlbench.postgres.Programs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;

/** One PostgreSQL server on loopback, with stock settings: fsync stays on. */
public record Cluster(Path folder, Installation installation) {
    public static final String USER = "postgres";

    /** The major version of the data in a cluster's folder, if it has any. */
    static OptionalInt versionOf(Path folder) {
        try {
            return OptionalInt.of(Integer.parseInt(
                    Files.readString(folder.resolve("data/PG_VERSION")).strip()));
        } catch (IOException notCreated) {
            return OptionalInt.empty();
        }
    }

    public static int freePort() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Path data() {
        return folder.resolve("data");
    }

    /** Creates the data unless it exists. It gets its name last, so that a kill leaves nothing half made. */
    public void create(String password) {
        if (Files.exists(data())) {
            return;
        }
        try {
            Folders.delete(folder);
            ServerAccount.own(ServerAccount.createReachable(folder));
            Path passwordFile = ServerAccount.own(Files.writeString(folder.resolve("password"), password));
            require(run(
                    "initdb",
                    "--pgdata=draft",
                    "--username=" + USER,
                    "--pwfile=password",
                    "--auth=scram-sha-256",
                    "--encoding=UTF8",
                    "--locale=C"));
            Files.delete(passwordFile);
            Files.move(folder.resolve("draft"), data());
        } catch (IOException e) {
            throw Failure.refused("Cannot create a server in " + folder + ": " + e, e);
        }
    }

    public boolean isRunning() {
        return Files.exists(data()) && run("pg_ctl", "status", "--pgdata=data").exitCode() == 0;
    }

    public void start(int port) {
        try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            Files.deleteIfExists(log());
        } catch (IOException e) {
            throw Failure.refused(
                    "Port " + port + " is in use, so the local server cannot start. Stop what listens there.", e);
        }
        require(run(
                "pg_ctl",
                "start",
                "--pgdata=data",
                "--log=server.log",
                "--timeout=600",
                "--silent",
                "--options=-c port=" + port + " -c listen_addresses=127.0.0.1 -c unix_socket_directories="));
    }

    public void stop() {
        if (isRunning()) {
            require(run("pg_ctl", "stop", "--pgdata=data", "--mode=fast", "--timeout=600"));
        }
    }

    /** Runs one of the installation's programs in the cluster's folder, as the servers' account. */
    public Programs.Output run(String program, String... arguments) {
        ProcessBuilder builder = new ProcessBuilder(
                ServerAccount.command(installation.bin().resolve(program).toString()));
        builder.command().addAll(List.of(arguments));
        // The server outlives this command, and has no use for the user's settings and passwords.
        builder.environment().keySet().retainAll(Set.of("PATH", "LD_LIBRARY_PATH"));
        builder.environment().put("LC_ALL", "C");
        return Programs.run(builder.directory(folder.toFile()));
    }

    private Path log() {
        return folder.resolve("server.log");
    }

    private void require(Programs.Output output) {
        if (output.exitCode() != 0) {
            throw Failure.failed("The local server in " + folder + " failed"
                    + (Files.exists(log()) ? "; see " + log() : "") + ". " + output.text());
        }
    }
}
