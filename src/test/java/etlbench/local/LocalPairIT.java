package etlbench.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import etlbench.testing.Bench;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalPairIT {
    @TempDir
    Path folder;

    private Bench bench;

    @BeforeEach
    void givenAnEmptyCache() {
        bench = new Bench(folder)
                .with("XDG_CACHE_HOME", folder.resolve("a cache").toString());
    }

    @AfterEach
    void removeTheServers() {
        bench.run("clean-local").exits(0);
    }

    @Test
    void withNoSettingsAPrivatePairIsSeededOnceAndStopped() {
        Bench.Result first = bench.run("test-etl", "--etl", "copy_binary", "--dataset", "1k", "--runs", "1")
                .exits(0);
        assertThat(first.err()).contains("Seeding the dataset 1k").doesNotContain("\033");
        assertThat(first.out()).containsPattern("1 +copy_binary .* PASS");
        assertThat(bench.results().at("/target/settings/fsync").asText()).isEqualTo("on");
        int port =
                Integer.parseInt(bench.results().at("/source/endpoint").asText().replaceAll(".*:|/.*", ""));
        assertThatThrownBy(() -> new Socket(InetAddress.getLoopbackAddress(), port).close())
                .isInstanceOf(ConnectException.class);

        assertThat(bench.run("test-etl", "--etl", "copy_binary", "--dataset", "1k", "--runs", "1")
                        .exits(0)
                        .err())
                .contains("already seeded");
        assertThat(bench.read("benchmark_report.csv")).hasLineCount(3);
        assertThat(folder.resolve(".env")).doesNotExist();
    }

    @Test
    void aLastingPairKeepsItsDataAndLeavesTheUsersEnvAlone() throws IOException {
        assumeTrue(isFree(5433) && isFree(5434), "the pair's ports are in use");
        bench.run("setup-local", "--dataset", "1k").exits(0);
        assertThat(bench.read(".env")).contains("ORIGIN_PORT=5434", "TARGET_PORT=5433", "TARGET_DB=target");
        assertThat(Files.getPosixFilePermissions(folder.resolve(".env")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertThat(bench.run("test-etl", "--etl", "copy_binary", "--dataset", "2k", "--runs", "1")
                        .exits(0)
                        .err())
                .contains(":5434/postgres (from .env)");

        bench.run("stop-local").exits(0);
        bench.run("seed-data").isRefusal("nothing listens");
        Files.writeString(folder.resolve(".env"), "MINE=1\n");
        Bench.Result again = bench.run("setup-local", "--dataset", "1k").exits(0);
        assertThat(again.err() + again.out()).contains("already seeded", "left alone");
        bench.run("clean-local").exits(0);
        assertThat(bench.read(".env")).isEqualTo("MINE=1\n");
        assertThat(isFree(5433) && isFree(5434)).isTrue();
    }

    private static boolean isFree(int port) {
        try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return socket.isBound();
        } catch (IOException taken) {
            return false;
        }
    }
}
