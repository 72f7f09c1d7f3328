package etlbench.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import etlbench.method.Job;
import etlbench.method.Method;
import etlbench.method.Methods;
import etlbench.testing.Bench;
import etlbench.testing.TestServer;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Builds rivals and runs them on a small table. Their builds need a network and minutes, so this runs only when asked:
 * {@code -Drivals=rust_copy,go_copy}, {@code -Drivals=files} for those that load files, or {@code -Drivals=all}.
 */
class RivalsIT {
    @ParameterizedTest
    @CsvSource({
        "csv, 'file_load,psql_copy_csv,duckdb_load,pandas_load'",
        "parquet, 'file_load,duckdb_load,pandas_load'",
        "hdf5, 'file_load,pandas_load'"
    })
    @Timeout(value = 30, unit = TimeUnit.MINUTES)
    void eachLoadsASmallFile(String kind, String names, @TempDir Path folder) {
        assumeTrue(
                Set.of("all", "files").contains(System.getProperty("rivals", "")),
                "no -Drivals=all or -Drivals=files was given");
        Bench bench = new Bench(folder)
                .between(TestServer.source().database(), TestServer.target().admin());
        bench.run("seed-data", "--dataset", "20k").exits(0);
        bench.run("test-all", "--dataset", "20k", "--from", kind, "--runs", "1", "--only", names)
                .exits(0);

        assertThat(bench.statuses())
                .containsOnlyKeys(names.split(","))
                .allSatisfy((method, status) -> assertThat(status).isEqualTo("PASS"));
    }

    @Test
    @Timeout(value = 30, unit = TimeUnit.MINUTES)
    void eachCopiesASmallTable(@TempDir Path folder) {
        String wanted = System.getProperty("rivals");
        assumeTrue(wanted != null && !wanted.equals("files"), "no -Drivals was given");
        List<String> names = wanted.equals("all")
                ? new Methods(List.of(Path.of("methods")))
                        .all().stream()
                                .filter(method -> !method.traits().builtIn()
                                        && method.traits().inputs().contains(Job.TABLE))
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
