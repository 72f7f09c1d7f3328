package etlbench.testing;

import static org.assertj.core.api.Assertions.assertThat;

import etlbench.files.Folders;
import etlbench.files.TemporaryFolder;
import etlbench.local.Cluster;
import etlbench.postgres.Programs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** A database on a real MariaDB server, which is started on first use and deleted when the tests end. */
public record TestMariaDb(int port, String name) {
    public static final String USER = "tester";
    public static final String PASSWORD = "maria-secret";

    private static final AtomicInteger NAMES = new AtomicInteger();
    private static TestMariaDb server;

    public static synchronized TestMariaDb create() {
        if (server == null) {
            server = start();
        }
        String name = "test_" + NAMES.incrementAndGet();
        server.execute("CREATE DATABASE " + name + " CHARACTER SET utf8mb4");
        return new TestMariaDb(server.port, name);
    }

    private static TestMariaDb start() {
        Assume.programs("mariadb-install-db");
        TemporaryFolder folder = TemporaryFolder.create();
        List<String> common = List.of(
                "--no-defaults",
                "--datadir=" + folder.resolve("data"),
                "--innodb-log-file-size=8M",
                "--user=" + System.getProperty("user.name"));
        ProcessBuilder install = new ProcessBuilder("mariadb-install-db");
        install.command().addAll(common);
        Programs.Output installed = Programs.run(install);
        assertThat(installed.exitCode()).as(installed.text()).isZero();

        TestMariaDb started = new TestMariaDb(Cluster.freePort(), "mysql");
        Folders.replace(
                folder.resolve("init.sql"),
                "GRANT ALL ON *.* TO " + USER + "@localhost IDENTIFIED BY '" + PASSWORD + "';\n");
        ProcessBuilder daemon = new ProcessBuilder(Programs.onPath("mariadbd")
                .orElse(Path.of("/usr/sbin/mariadbd"))
                .toString());
        daemon.command().addAll(common);
        // A zone and a lax mode that a job must not be swayed by.
        daemon.command()
                .addAll(List.of(
                        "--bind-address=127.0.0.1",
                        "--port=" + started.port,
                        "--socket=" + folder.resolve("socket"),
                        "--init-file=" + folder.resolve("init.sql"),
                        "--default-time-zone=+05:00",
                        "--sql-mode="));
        try {
            Process process = daemon.redirectErrorStream(true)
                    .redirectOutput(folder.resolve("log").toFile())
                    .start();
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                process.destroyForcibly().onExit().join();
                folder.close();
            }));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Await.until("MariaDB accepts connections", () -> {
            try (Connection connection = started.connect()) {
                return connection.isValid(0);
            } catch (SQLException notYet) {
                return false;
            }
        });
        return started;
    }

    private Connection connect() throws SQLException {
        return DriverManager.getConnection(
                "jdbc:mariadb://127.0.0.1:" + port + "/" + name + "?allowMultiQueries=true", USER, PASSWORD);
    }

    public TestMariaDb execute(String sql) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
            return this;
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }

    public String text(String sql) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(sql)) {
            row.next();
            return row.getString(1);
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }
}
