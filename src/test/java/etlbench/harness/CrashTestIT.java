package etlbench.harness;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import etlbench.testing.Assume;
import etlbench.testing.Bench;
import etlbench.testing.TestDatabase;
import etlbench.testing.TestServer;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The crash test against plugins of each kind. */
class CrashTestIT {
    // A plugin commits 40% of the rows and then sends the rest. In its second run of three, it waits part-way to be
    // killed.
    private static final String STEPS = """
            echo >> runs; run=$(wc -l < runs)
            rows() { on_source "COPY (SELECT * FROM t WHERE id > $1 AND id <= $2) TO STDOUT"; }
            first() { rows 0 40000 | on_target 'COPY t FROM STDIN'; }
            later() { rows 40000 65000; [ $run != 2 ] || sleep 60; rows 65000 100000; }
            rest() { later | on_target 'COPY t FROM STDIN'; }
            empty() { [ "$(psql "$TARGETDB" -XAtc 'SELECT count(*) FROM t')" = 0 ]; }
            """;

    @TempDir
    Path folder;

    private Bench bench;

    @BeforeEach
    void givenServers() {
        Assume.programs("psql");
        Assume.dumpPrograms();
        bench = new Bench(folder);
    }

    private Map<String, JsonNode> crashes(TestDatabase source, TestDatabase target, int exitCode, String methods) {
        bench.between(source, target)
                .run(
                        "test-all",
                        "--table",
                        "t",
                        "--crash-test",
                        "--runs",
                        "1",
                        "--methods",
                        "plugins",
                        "--only",
                        methods)
                .exits(exitCode);
        return bench.results()
                .get("methods")
                .valueStream()
                .collect(toMap(method -> method.get("name").asText(), method -> method.get("crash")));
    }

    private static TestDatabase table(int rows, String more) {
        return TestServer.source()
                .database()
                .execute("CREATE TABLE t AS SELECT id, md5(id::text) AS note FROM generate_series(1, " + rows + ") id;"
                        + more);
    }

    private void plugin(String name, String script, String... manifest) {
        bench.plugin(name, STEPS + script, manifest);
    }

    @Test
    void eachKindOfPluginGetsItsVerdictWhateverItClaims() {
        plugin("resumes", """
                if kill -0 "$(cat "$WORK_DIR/worker")"; then echo 'The last worker still runs'; exit 1; fi
                if empty; then first; fi
                rest & echo $! > "$WORK_DIR/worker"; wait""");
        plugin("boasts", "echo 'Resuming at the checkpoint'; on_target 'TRUNCATE t'; first; rest", "checkpoint: true");
        plugin("uncommitted", "{ rows 0 40000; later; } | on_target 'TRUNCATE t; COPY t FROM STDIN'");
        plugin("stages", """
                if empty; then first; rest; else
                    rows 0 100000 | on_target "CREATE TEMP TABLE s (LIKE t); COPY s FROM STDIN;
                        INSERT INTO t SELECT * FROM s WHERE id > 40000; SELECT pg_sleep(0.5); DROP TABLE s"
                fi""");
        plugin("doubles", "first; rest");
        plugin("gives_up", "if empty; then first; rest; fi");
        plugin("locks", "mkdir \"$WORK_DIR/lock\"; first; rest");
        plugin("broken", "exit 3");
        Map<String, JsonNode> crashes = crashes(
                table(100_000, "CREATE INDEX ON t (id)"),
                TestServer.target().admin(),
                1,
                "resumes,boasts,uncommitted,stages,doubles,gives_up,locks,broken");

        assertThat(bench.column("crash"))
                .isEqualTo(Map.of(
                        "resumes",
                        "RESUMES",
                        "boasts",
                        "RESTARTS",
                        "uncommitted",
                        "RESTARTS",
                        "stages",
                        "RESTARTS",
                        "doubles",
                        "CORRUPTS",
                        "gives_up",
                        "CORRUPTS",
                        "locks",
                        "STUCK",
                        "broken",
                        "UNTESTED"));
        assertThat(bench.column("checkpoint")).containsEntry("boasts", "true").containsEntry("resumes", "false");
        assertThat(bench.column("crash_rewritten"))
                .containsEntry("boasts", "1.00")
                .containsEntry("resumes", "0.60")
                .containsEntry("gives_up", "0.00");
        assertThat(crashes.get("doubles").get("reason").asText()).isEqualTo("public.t has 140,000 of 100,000 rows");
        assertThat(bench.read(crashes.get("locks").get("log").asText())).contains("File exists");
    }

    @Test
    void theOldestServerShowsTheWorkToo() {
        plugin("resumes", "if empty; then first; fi; rest");
        crashes(table(100_000, ""), TestServer.oldest().admin(), 0, "resumes");
        assertThat(bench.column("crash_rewritten")).isEqualTo(Map.of("resumes", "0.60"));
    }

    @Test
    void ourResumableMethodsResumeAndOneStreamStartsOver() {
        plugin("unused", "");
        crashes(table(1_500_000, ""), TestServer.target().admin(), 0, "copy_chunked,copy_parallel,copy_binary");
        assertThat(bench.column("crash"))
                .isEqualTo(Map.of("copy_chunked", "RESUMES", "copy_parallel", "RESUMES", "copy_binary", "RESTARTS"));
    }

    @Test
    void aTableTooSmallToCatchIsUntestedWithTheReason() {
        plugin("plain", "copy");
        assertThat(crashes(table(100, ""), TestServer.target().admin(), 0, "plain")
                        .get("plain")
                        .get("reason")
                        .asText())
                .contains("too little");
        assertThat(bench.column("crash")).isEqualTo(Map.of("plain", "UNTESTED"));
    }
}
