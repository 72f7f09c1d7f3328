package etlbench.job.sql;

import static etlbench.job.sql.JobText.conn;
import static etlbench.job.sql.JobText.end;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import etlbench.postgres.Session;
import etlbench.testing.Await;
import etlbench.testing.Bench;
import etlbench.testing.TestDatabase;
import etlbench.testing.TestServer;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A job that stops continues from the destination's key alone. */
class ResumeJobIT {
    private final TestDatabase source = TestServer.source().database();
    private final TestDatabase target = TestServer.target().database();

    @TempDir
    Path folder;

    @Test
    void aKilledJobNeitherSkipsNorRepeatsARow() {
        source.execute("CREATE TABLE t AS SELECT g / 7 k, g v FROM generate_series(7, 5000) g ORDER BY md5(g::text)");
        target.execute("""
                CREATE TABLE t (k int, v int);
                CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NULL; END';
                CREATE TRIGGER stall AFTER INSERT ON t FOR EACH ROW WHEN (NEW.v = 2500) EXECUTE FUNCTION stall()""");
        job("SELECT k, v FROM t WHERE k > $1", "key = \"k\";", "SELECT max(k) FROM t");
        try (Session blocker = target.open()) {
            blocker.execute("SELECT pg_advisory_lock(1)");
            Bench.Running running = new Bench(folder).start("job", "job.conf");
            Await.until(
                    "the job stalls",
                    () -> target.number(
                                    "SELECT count(*) FROM pg_locks WHERE NOT granted AND locktype = 'advisory' AND objid = 1")
                            > 0);
            running.kill();
        }
        assertThat(target.number("SELECT count(*) FROM t")).isBetween(2000L, 2500L);
        new Bench(folder).run("job", "job.conf").exits(0);
        assertThat(target.rows("t")).isEqualTo(source.rows("t"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            (g / 7)::bigint                      | k > $1 ORDER BY v DESC | max(k)
            round((g / 7)::numeric, g % 3)       | k > $1 ORDER BY k      | max(k)
            to_char(g / 7, 'FM"key "0000')       | k > $1                 | max(k)
            g / 7                                | k > $1 AND k <= $1 + 999 | max(k)
            g / 7                                | k < CAST($1 AS int)    | coalesce(min(k), 999)
            g / 7                                | k > ($1)               | (SELECT k FROM t ORDER BY k DESC LIMIT 1)
            date '2000-01-01' + g / 7            | k < $1                 | coalesce(min(k), 'infinity')
            """)
    void aCommitNeverPartsEqualKeys(String key, String condition, String destinationKey) {
        String table = "CREATE TABLE t AS SELECT " + key + " k, g v FROM generate_series(7, 1000) g";
        source.execute(table);
        target.execute(table + " WITH NO DATA; ALTER TABLE t ADD CONSTRAINT stop CHECK (v <> 500)");
        Path job = job(
                "SELECT v AS first, k FROM t WHERE " + condition,
                "key = \"K\";",
                "SELECT " + destinationKey + " FROM t",
                "(v, k)");
        assertThatThrownBy(() -> JobText.run(job)).hasMessageContaining("\"stop\"");
        assertThat(target.texts("SELECT DISTINCT count(*) FROM t GROUP BY xmin::text"))
                .containsExactly("105");
        target.execute("ALTER TABLE t DROP CONSTRAINT stop");
        JobText.run(job);
        assertThat(target.rows("t")).isEqualTo(source.rows("t"));
    }

    @Test
    void withNoSourceKeyAnIncrementalJobIsOneTransaction() {
        target.execute("CREATE TABLE t (k int, v int)");
        JobText.run(job("SELECT g, g FROM generate_series(1, 500) g WHERE g > $1", "", "SELECT max(k) FROM t"));
        assertThat(target.texts("SELECT count(*) FROM t GROUP BY xmin::text")).containsExactly("500");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            g > $1                    | SELECT max(k) FROM marks WHERE name = 't'
            g > $1 AND g <= $1 + 999  | SELECT k FROM t ORDER BY -k LIMIT 1
            """)
    void aKeyThatMayNotFollowTheCommitsGivesOneTransaction(String condition, String destinationKey) {
        target.execute("CREATE TABLE t (k int, v int); CREATE TABLE marks (name text, k int)");
        JobText.run(
                job("SELECT g k, g FROM generate_series(1, 500) g WHERE " + condition, "key = \"k\";", destinationKey));
        assertThat(target.texts("SELECT count(*) FROM t GROUP BY xmin::text")).containsExactly("500");
    }

    @Test
    void twoRunsAtOnceTakeTurns() {
        target.execute("CREATE TABLE t (k int, v int)");
        Path job = job(
                "SELECT g k, g FROM generate_series(1, 500) g, pg_sleep(0.5) WHERE g > $1",
                "key = \"k\";",
                "SELECT max(k) FROM t");
        CompletableFuture<Long> other = CompletableFuture.supplyAsync(() -> JobText.run(job));
        assertThat(JobText.run(job) + other.join()).isEqualTo(500);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
  SELECT 1                                    | 0
  DELETE FROM t WHERE k < 0                   | 0
  TRUNCATE other.t                            | 0
  SELECT 1 /* ; TRUNCATE t */                 | 0
  truncate table other.t, "t" RESTART IDENTITY | 400
  SELECT 1; DELETE FROM t;                    | 400
  """)
    void aJobWithNoKeyCommitsOnTheWayOnlyIfItEmptiesItsTable(String pre, int committed) {
        target.execute("CREATE TABLE t (k int CONSTRAINT stop CHECK (k < 450)); CREATE SCHEMA other CREATE TABLE t ()");
        Path job = JobText.write(
                folder,
                "commit = 100;",
                end(conn(source), "SELECT generate_series(1, 500)", ""),
                end(conn(target), "INSERT INTO t VALUES", "pre: (" + JobText.quoted(pre) + ");"));
        assertThatThrownBy(() -> JobText.run(job)).hasMessageContaining("\"stop\"");
        assertThat(target.rows("t")).hasSize(committed);
        target.execute("ALTER TABLE t DROP CONSTRAINT stop");
        JobText.run(job);
        assertThat(target.rows("t")).hasSize(500);
    }

    @Test
    void aQualifiedKeyIsNotTakenForAnotherTablesColumn() {
        target.execute("CREATE TABLE t (k int CONSTRAINT stop CHECK (k <> 250), v int)");
        Path job = job(
                "SELECT o.id AS k, c.id FROM generate_series(1, 500) o(id), LATERAL (SELECT -o.id id) c WHERE o.id > $1",
                "key = \"o.id\";",
                "SELECT max(k) FROM t");
        assertThatThrownBy(() -> JobText.run(job)).hasMessageContaining("\"stop\"");
        target.execute("ALTER TABLE t DROP CONSTRAINT stop");
        assertThat(JobText.run(job)).isEqualTo(300);
        assertThat(target.number("SELECT count(DISTINCT k) FROM t")).isEqualTo(500);
    }

    private Path job(String query, String sourceKey, String destinationKey) {
        return job(query, sourceKey, destinationKey, "");
    }

    private Path job(String query, String sourceKey, String destinationKey, String columns) {
        return JobText.write(
                folder,
                "commit = 100;",
                end(conn(source), query, sourceKey),
                end(
                        conn(target),
                        "INSERT INTO t " + columns + " VALUES",
                        "key = " + JobText.quoted(destinationKey) + ";"));
    }
}
