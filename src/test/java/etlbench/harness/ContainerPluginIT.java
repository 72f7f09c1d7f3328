package etlbench.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import etlbench.files.Folders;
import etlbench.postgres.Programs;
import etlbench.testing.Bench;
import etlbench.testing.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Plugins that are only a Dockerfile, wherever a Docker API answers. */
class ContainerPluginIT {
    @TempDir
    Path folder;

    private void plugin(String name, String script) {
        Folders.replace(folder.resolve("plugins/" + name + "/run.sh"), script);
        Folders.replace(
                folder.resolve("plugins/" + name + "/Dockerfile"),
                "FROM " + ContainerIT.IMAGE + "\nCOPY run.sh /run.sh\nENTRYPOINT [\"/bin/sh\"]\nCMD [\"/run.sh\"]\n");
    }

    @Test
    void anImageIsBuiltRunMeasuredAndEnded() {
        ContainerIT.assumeDocker();
        assumeTrue(Files.exists(Path.of("/proc/self")), "containers can be measured only on Linux");
        plugin("boxed", """
                echo scratch > "$WORK_DIR/file" || exit 3
                psql "$SOURCEDB" -c "COPY $SOURCE_TABLE TO STDOUT" | psql "$TARGETDB" -c "COPY $TARGET_TABLE FROM STDIN"
                psql "$SOURCEDB" -Atc "SELECT repeat('x', 100000000)" | sleep 2
                """);
        plugin("boxed_hang", "sleep 600");
        Bench bench = new Bench(folder)
                .between(TestServer.source().database(), TestServer.target().admin());
        bench.run("seed-data", "--dataset", "1k").exits(0);
        bench.run(
                        "test-all",
                        "--dataset",
                        "1k",
                        "--methods",
                        "plugins",
                        "--only",
                        "boxed,boxed_hang",
                        "--runs",
                        "1",
                        "--timeout",
                        "12")
                .exits(1);

        assertThat(bench.statuses()).isEqualTo(Map.of("boxed", "PASS", "boxed_hang", "FAIL (timeout 12s)"));
        JsonNode trial = bench.trials("boxed").get(0);
        assertThat(trial.get("peak_memory_bytes").asLong()).isGreaterThan(100_000_000);
        assertThat(trial.get("installed_bytes").asLong()).isGreaterThan(10_000_000);
        // Only sleep and its shell, without Docker's own client.
        assertThat(bench.trials("boxed_hang").get(0).get("peak_memory_bytes").asLong())
                .isPositive()
                .isLessThan(25_000_000);
        assertThat(Programs.run(new ProcessBuilder("docker", "ps", "--all", "--format", "{{.Image}}"))
                        .text())
                .doesNotContain("etl-boxed");
        assertThat(bench.run("list", "--methods", "plugins").exits(0).out()).containsPattern("boxed +docker +yes");
    }
}
