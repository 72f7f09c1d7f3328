package etlbench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import etlbench.testing.Assume;
import etlbench.testing.Await;
import etlbench.testing.Bench;
import etlbench.testing.TestDatabase;
import etlbench.testing.TestServer;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CopyCommandIT {
    private final TestDatabase source = TestServer.source()
            .database()
            .execute(
                    "CREATE TABLE t (id int PRIMARY KEY, note text); INSERT INTO t SELECT g, repeat('n', 100) FROM generate_series(1, 40000) g");
    private final TestDatabase target =
            TestServer.target().database().execute("CREATE TABLE t (id int PRIMARY KEY, note text)");

    @TempDir
    Path folder;

    private Bench bench() {
        return new Bench(folder).between(source, target).with("TZ", "Pacific/Chatham");
    }

    @Test
    void theReaderOfPagesSaysHowMuchWentEachWay(@TempDir Path here) {
        Assume.dumpPrograms();
        TestDatabase from = TestServer.source()
                .database()
                .execute(
                        "CREATE EXTENSION pageinspect; CREATE TABLE plain AS SELECT generate_series(1, 1000) AS id; CREATE TABLE documents AS SELECT '{}'::jsonb")
                .execute("VACUUM plain");

        Bench.Result result = new Bench(here)
                .between(from, TestServer.target().database())
                .run("copy", "--reader", "pages")
                .exits(0);

        assertThat(result.out())
                .contains(
                        "Decoded 1,000 rows from pages, and read 1 through SQL.",
                        "Through SQL, since the type jsonb is not decoded: public.documents.",
                        "Verified");
    }

    @Test
    void withoutSparkTheMessageSaysHowToGetIt() {
        bench().with("XDG_CACHE_HOME", folder.toString())
                .run("copy", "--spark", "local")
                .isRefusal("bench build-all --only spark_copy");
    }

    @Test
    void aCopyIsPlannedStoppedShownAndAbandoned() {
        assertThat(bench().run("copy", "--dry-run").exits(0).out())
                .containsPattern("public.t +fill +[\\d.]+ MiB +binary");
        assertThat(target.number("SELECT count(*) FROM t")).isZero();

        Bench.Running running = bench().start("copy", "--max-rate", "1m");
        Await.until("some rows have arrived", () -> target.number("SELECT count(*) FROM t") > 0);
        running.process().destroy();
        assertThat(running.await().exits(143).err()).contains("Interrupted");
        assertThat(bench().run("copy", "--dry-run").exits(0).out())
                .containsPattern("An earlier copy stopped at [1-8]\\d%");

        bench().run("copy", "--abandon", "--table", "t").isRefusal("the whole database");
        assertThat(bench().run("copy", "--abandon").exits(0).out()).contains("undone");
        assertThat(target.text("SELECT count(*) || ' ' || to_regclass('t_pkey') FROM t"))
                .isEqualTo("0 t_pkey");
    }

    @Test
    void aCutoverIsCopySyncAndVerify() {
        assertThat(bench().run("copy").exits(0).out()).contains("Sent 40,000 rows", "Verified");
        source.execute("UPDATE t SET note = 'private' WHERE id = 7");
        assertThat(bench().run("verify").exits(1).out())
                .contains("changed: id = 7")
                .doesNotContain("private");
        bench().run("copy").isRefusal("public.t holds other rows");

        Bench.Result sync = bench().run("copy", "--sync").exits(0);
        assertThat(sync.err())
                .contains(
                        target.endpoint().database() + " on "
                                + target.endpoint().address(),
                        "public.t: repair");
        assertThat(sync.out()).contains("Sent 1 row");
        assertThat(bench().run("verify").exits(0).out()).isEqualTo("Equal: 40,000 rows in 1 table.\n");

        target.execute("GRANT ALL ON t TO PUBLIC");
        assertThat(bench().run("verify").exits(1).out()).contains("ALL to PUBLIC", "Not equal: 1 difference");
        bench().run("verify", "--no-owner").exits(0);
    }

    @Test
    void theRateIsACeiling() {
        long start = System.nanoTime();
        bench().run("copy", "--max-rate", "2m").exits(0);
        // About 4.4 MiB cross the wire.
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofSeconds(2));
    }
}
