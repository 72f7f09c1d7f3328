package etlbench.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import etlbench.files.Folders;
import etlbench.testing.Assume;
import etlbench.testing.Await;
import etlbench.testing.Bench;
import etlbench.testing.TestDatabase;
import etlbench.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The harness against plugins that misbehave. */
class TrialsIT {
    private static final TestDatabase SOURCE = TestServer.source().database();
    private static final TestDatabase TARGET = TestServer.target().database();

    @TempDir
    Path folder;

    private Bench bench;

    @BeforeEach
    void givenATable() {
        Assume.programs("psql");
        Assume.dumpPrograms();
        SOURCE.execute("DROP TABLE IF EXISTS t; CREATE TABLE t (id int, price float8); CREATE INDEX ix ON t (id);"
                + "INSERT INTO t SELECT g, g / 4.0 FROM generate_series(1, 100) g");
        bench = new Bench(folder).between(SOURCE, TARGET);
    }

    private Bench.Running start(String methods, String... more) {
        return bench.start(Stream.concat(
                        Stream.of("test-all", "--table", "t", "--methods", "plugins", "--only", methods),
                        Stream.of(more))
                .toArray(String[]::new));
    }

    private static List<String> scratchDatabases() {
        return TARGET.texts("SELECT datname FROM pg_database WHERE datname LIKE 'bench_scratch%'");
    }

    private static long sleepers(TestDatabase server) {
        return server.number("SELECT count(*) FROM pg_stat_activity WHERE query = 'SELECT pg_sleep(600)'");
    }

    @Test
    void eachKindOfWrongResultIsNamedAndTheOthersStillRun() {
        bench.plugin("loses", "copy; on_target 'DELETE FROM t WHERE id = 7'")
                .plugin("drops_database", "psql \"${TARGETDB%/*}/postgres\" -c \"DROP DATABASE $TARGET_DB\"")
                .plugin("changes", "copy; on_target 'UPDATE t SET price = price + 1e-12 WHERE id = 7'")
                .plugin("doubles", "copy; on_target 'UPDATE t SET id = 8, price = 2 WHERE id = 7'")
                .plugin("drops_column", "copy; on_target 'ALTER TABLE t DROP price'")
                .plugin("drops_table", "on_target 'DROP TABLE t'")
                .plugin("drops_index", "on_target 'DROP INDEX ix'; copy")
                .plugin("unlogs", "on_target 'ALTER TABLE t SET UNLOGGED'; copy")
                .plugin(
                        "retypes",
                        "copy; on_target 'ALTER TABLE t ALTER price TYPE numeric, ADD extra int; ALTER INDEX ix RENAME TO other; CREATE TABLE state ()'")
                .plugin("crashes", "echo \"could not use $TARGETDB\"; printf '%s\\n' \"$ORIGIN_PASS\"; exit 3");
        Bench.Result result = start(
                        "drops_database,loses,changes,doubles,drops_column,drops_table,drops_index,unlogs,retypes,crashes")
                .await()
                .exits(1);

        assertThat(bench.statuses())
                .isEqualTo(Map.of(
                        "drops_database",
                        "FAIL (count mismatch)",
                        "loses",
                        "FAIL (count mismatch)",
                        "changes",
                        "FAIL (content mismatch)",
                        "doubles",
                        "FAIL (content mismatch)",
                        "drops_column",
                        "FAIL (content mismatch)",
                        "drops_table",
                        "FAIL (count mismatch)",
                        "drops_index",
                        "FAIL (incomplete)",
                        "unlogs",
                        "FAIL (incomplete)",
                        "retypes",
                        "PASS",
                        "crashes",
                        "FAIL (exit code 3)"));
        assertThat(bench.read("benchmark_report.txt"))
                .contains(
                        "price is numeric instead of double precision",
                        "extra column extra",
                        "extra table public.state");
        assertThat(result.err()).contains("could not use postgresql://postgres:***@");
        assertThat(bench.read(bench.trials("crashes").get(0).get("log").asText()))
                .endsWith("\n***\n")
                .doesNotContain("p%40ss");
        assertThat(bench.trials("loses")).hasSize(1);
        assertThat(bench.trials("retypes")).hasSize(3);
        assertThat(scratchDatabases()).isEmpty();
    }

    @Test
    void methodsTakeTurnsInRotatingOrderWithFreshState() {
        for (String name : List.of("a", "b", "c")) {
            bench.plugin(
                    name,
                    "printf " + name
                            + " >> ../../order; test ! -e \"$WORK_DIR/state\"; touch \"$WORK_DIR/state\"; copy");
        }
        start("a,b,c").await().exits(0);
        assertThat(bench.read("order")).isEqualTo("abcbcacab");
        JsonNode trial = bench.trials("a").get(0);
        assertThat(trial.get("wal_bytes").asLong()).isGreaterThan(2000);
        assertThat(trial.get("target_cpu_seconds").isNumber()).isEqualTo(Files.exists(Path.of("/proc/self")));
    }

    @Test
    void limitsEndAMethodWithItsSessionsAndAChildsSpikeCounts() {
        bench.plugin("hangs", "on_source 'SELECT pg_sleep(600)' & on_target 'SELECT pg_sleep(600)'")
                .plugin("spikes", "copy; dd if=/dev/zero bs=104857600 count=1 | { head -c 1 > /dev/null; sleep 0.1; }")
                .plugin("swells", "dd if=/dev/zero bs=314572800 count=1 | sleep 600");
        start("hangs,spikes,swells", "--timeout", "4", "--memory-limit", "200m", "--runs", "1")
                .await()
                .exits(1);
        assertThat(bench.statuses())
                .isEqualTo(Map.of("hangs", "FAIL (timeout 4s)", "spikes", "PASS", "swells", "FAIL (out of memory)"));
        assertThat(bench.trials("spikes").get(0).get("peak_memory_bytes").asLong())
                .isGreaterThan(100 << 20);
        assertThat(sleepers(SOURCE) + sleepers(TARGET)).isZero();
    }

    @Test
    void aSourceThatChangesIsNoFailureOfTheMethod() {
        bench.plugin("before", "on_source 'INSERT INTO t VALUES (0, 0)'; copy")
                .plugin("after", "copy; on_source 'UPDATE t SET price = -1 WHERE id = 1'")
                .plugin(
                        "undone",
                        "on_source 'INSERT INTO t VALUES (-1, 0)'; copy; on_source 'DELETE FROM t WHERE id = -1'");
        bench.plugin(
                "alters",
                "on_source 'ALTER TABLE t ADD more int'; on_source 'ALTER TABLE t DROP more, ALTER id TYPE bigint'; copy");
        start("alters,before,after,undone", "--runs", "1").await().exits(0);
        assertThat(bench.statuses().values()).containsOnly("UNVERIFIED (source changed)");
    }

    @Test
    void aSecondBenchmarkIsRefusedAndATerminatedOneCleansUpAndKeepsItsResults() {
        bench.plugin("hangs", "on_source 'SELECT pg_sleep(600)'");
        Bench.Running first = start("copy_binary,hangs");
        Await.until("the plugin hangs", () -> sleepers(SOURCE) == 1);
        List<ProcessHandle> tree = first.process().descendants().toList();

        bench.between(SOURCE, TestServer.target().admin());
        start("copy_binary").await().isRefusal("Another benchmark");

        first.process().destroy();
        assertThat(first.await().exits(143).err()).contains("Interrupted");
        Await.until(
                "its processes are gone",
                () -> tree.stream().allMatch(process -> process.info().command().isEmpty()));
        assertThat(sleepers(SOURCE)).isZero();
        assertThat(scratchDatabases()).isEmpty();
        assertThat(bench.statuses()).containsEntry("copy_binary", "PASS");
    }

    @Test
    void theNextBenchmarkDropsWhatAKilledOneLeftAndNothingElse() {
        String lookalike = "bench_scratch_0123456789ab_0123456789abcdef";
        TARGET.execute("CREATE DATABASE " + lookalike).execute("CREATE TABLE t AS SELECT 'mine' AS owner");
        bench.plugin("hangs", "on_target 'SELECT pg_sleep(600)'");
        Bench.Running killed = start("hangs");
        Await.until("the plugin hangs", () -> sleepers(TARGET) == 1);
        killed.kill();
        assertThat(scratchDatabases()).hasSize(2);

        start("copy_binary", "--runs", "1").await().exits(0);
        assertThat(scratchDatabases()).containsExactly(lookalike);
        assertThat(TARGET.rows("t")).containsExactly("(mine)");
        TARGET.execute("DROP DATABASE " + lookalike);
    }

    @Test
    void aPluginIsBuiltWhenNamedAndAgainWhenItsFilesChange() {
        String[] manifest = {
            "build: [sh, -c, 'echo x >> ../../builds; touch \"$BUILD_DIR/tool\"']", "version: [echo, tool 1.2]"
        };
        bench.plugin("built", "test -e \"$BUILD_DIR/tool\"; copy", manifest)
                .plugin("broken", "copy", "build: [sh, -c, 'echo no compiler; exit 1']");
        assertThat(bench.run("list", "--methods", "plugins").exits(0).out())
                .containsPattern("built .* no: run build-all");

        assertThat(start("built,broken", "--runs", "1").await().exits(1).err()).contains("no compiler");
        assertThat(bench.statuses()).isEqualTo(Map.of("built", "PASS", "broken", "FAIL (build failed)"));
        assertThat(bench.read("benchmark_report.txt")).contains("tool 1.2");
        start("built", "--runs", "1").await().exits(0);
        assertThat(bench.read("builds")).hasLineCount(1);
        bench.plugin("built", "copy", manifest);
        start("built", "--runs", "1").await().exits(0);
        assertThat(bench.read("builds")).hasLineCount(2);
    }

    @Test
    void aPluginIsStartedPerTableUnlessItTakesMany() {
        SOURCE.execute("CREATE TABLE IF NOT EXISTS \"Other one\" AS SELECT 1 AS id");
        bench.plugin("each", "echo \"$SOURCE_TABLE\" >> ../../each; copy")
                .plugin(
                        "all",
                        "cat \"$TABLES_FILE\" >> ../../all; while read -r t; do SOURCE_TABLE=$t TARGET_TABLE=$t copy; done < \"$TABLES_FILE\"",
                        "tables: many");
        start("each,all", "--runs", "1", "--table", "Other one").await().exits(0);
        assertThat(bench.read("each")).isEqualTo("t\n\"Other one\"\n").isEqualTo(bench.read("all"));
    }

    @Test
    void aJarUnderMethodsAddsAJavaMethod() throws IOException {
        Path source = folder.resolve("Mine.java");
        Files.writeString(source, """
                public class Mine implements etlbench.method.JavaMethod {
                    public String name() { return "mine"; }
                    public String description() { return "from a jar"; }
                    public void run(etlbench.method.Job job) { new etlbench.method.builtin.CopyBinary().run(job); }
                }""");
        Folders.replace(folder.resolve("classes/META-INF/services/etlbench.method.JavaMethod"), "Mine\n");
        Files.createDirectories(folder.resolve("plugins"));
        String classes = folder.resolve("classes").toString();
        ToolProvider.findFirst("javac")
                .orElseThrow()
                .run(System.out, System.err, "-cp", "target/bench.jar", "-d", classes, source.toString());
        ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(
                        System.out,
                        System.err,
                        "cf",
                        folder.resolve("plugins/mine.jar").toString(),
                        "-C",
                        classes,
                        ".");
        start("mine", "--runs", "1").await().exits(0);
        assertThat(bench.statuses()).isEqualTo(Map.of("mine", "PASS"));
    }
}
