package etlbench.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import etlbench.method.Method;
import etlbench.method.Methods;
import etlbench.testing.Bench;
import etlbench.testing.TestServer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Builds rivals and runs them on a small table. Their builds need a network and minutes, so this runs only when asked:
 * {@code -Drivals=rust_copy,go_copy}, or {@code -Drivals=all}.
 */
class RivalsIT {
    @Test
    @Timeout(value = 30, unit = TimeUnit.MINUTES)
    void eachCopiesASmallTable(@TempDir Path folder) {
        String wanted = System.getProperty("rivals");
        assumeTrue(wanted != null, "no -Drivals was given");
        List<String> names = wanted.equals("all")
                ? new Methods(List.of(Path.of("methods")))
                        .all().stream()
                                .filter(method -> !method.traits().builtIn())
                                .map(Method::name)
                                .toList()
                : List.of(wanted.split(","));
        Bench bench = new Bench(folder)
                .between(TestServer.source().database(), TestServer.target().admin());
        bench.run("seed-data", "--dataset", "20k").exits(0);
        bench.run("test-all", "--dataset", "20k", "--runs", "1", "--only", String.join(",", names))
                .exits(0);

        assertThat(bench.statuses())
                .containsOnlyKeys(names)
                .allSatisfy((method, status) -> assertThat(status).isEqualTo("PASS"));
        assertThat(bench.results().get("methods"))
                .allSatisfy(method -> assertThat(method.get("version").asText()).containsPattern("\\d\\.\\d"));
    }
}
