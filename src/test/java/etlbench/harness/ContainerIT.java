package etlbench.harness;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import etlbench.failure.Failure;
import etlbench.postgres.Endpoint;
import etlbench.testing.Assume;
import etlbench.testing.Await;
import etlbench.testing.Bench;
import etlbench.testing.TestDatabase;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.AbstractWaitStrategy;

/** The four Java methods on servers in containers, wherever a Docker API answers. */
class ContainerIT {
    static final String IMAGE = requireNonNullElse(System.getenv("BENCH_TEST_IMAGE"), "postgres:14");

    static void assumeDocker() {
        // Naming an image promises an API.
        assumeTrue(
                System.getenv("BENCH_TEST_IMAGE") != null
                        || DockerClientFactory.instance().isDockerAvailable(),
                "no Docker API answers");
    }

    private static GenericContainer<?> postgres() {
        GenericContainer<?> container = new GenericContainer<>(IMAGE);
        container
                .withEnv("POSTGRES_PASSWORD", "in-a-container")
                .withExposedPorts(5432)
                .waitingFor(new AbstractWaitStrategy() {
                    @Override
                    protected void waitUntilReady() {
                        Await.until("the container's server answers", () -> {
                            try {
                                return database(container).number("SELECT 1") == 1;
                            } catch (Failure starting) {
                                return false;
                            }
                        });
                    }
                });
        return container;
    }

    private static TestDatabase database(GenericContainer<?> container) {
        return new TestDatabase(new Endpoint(
                container.getHost(),
                container.getMappedPort(5432),
                "postgres",
                "postgres",
                "in-a-container",
                Map.of()));
    }

    @Test
    void theFourJavaMethodsPass(@TempDir Path folder) {
        assumeDocker();
        Assume.dumpPrograms();
        try (GenericContainer<?> source = postgres();
                GenericContainer<?> target = postgres()) {
            source.start();
            target.start();
            Bench bench = new Bench(folder).between(database(source), database(target));
            bench.run("seed-data", "--dataset", "20k").exits(0);
            bench.run(
                            "test-all",
                            "--dataset",
                            "20k",
                            "--runs",
                            "1",
                            "--only",
                            "copy_binary,copy_chunked,jdbc_batch,pg_dump_restore")
                    .exits(0);
            assertThat(bench.statuses().values()).containsExactly("PASS", "PASS", "PASS", "PASS");
        }
    }
}
