package etlbench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import etlbench.api.TableLoader;
import etlbench.files.Folders;
import etlbench.local.Installation;
import etlbench.postgres.Endpoint;
import etlbench.testing.Await;
import etlbench.testing.Bench;
import etlbench.testing.TestDatabase;
import etlbench.testing.TestServer;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The target has {@code synchronous_commit = off}, and crashes straight after a command has succeeded. */
class DurabilityIT {
    private static final String TABLE = "CREATE TABLE t (id serial PRIMARY KEY, v text);";

    private final TestDatabase source = TestServer.source()
            .database()
            .execute(TABLE + "INSERT INTO t (v) SELECT 'v' || g FROM generate_series(1, 5) g");
    private final TestDatabase target = server().database().execute(TABLE);

    @TempDir
    Path folder;

    private static TestServer server() {
        return TestServer.named("asynchronous", Installation::preferred);
    }

    /** Nothing in the background may write the log for us. */
    @BeforeAll
    static void commitWithoutWaitingForTheDisk() {
        List.of("synchronous_commit = off", "wal_writer_delay = '10s'", "bgwriter_lru_maxpages = 0", "autovacuum = off")
                .forEach(setting -> server().admin().execute("ALTER SYSTEM SET " + setting));
        crash();
    }

    @BeforeEach
    void putTheEmptyTableOnDisk() {
        target.execute("CHECKPOINT");
    }

    private static void crash() {
        server().crash();
        server().start();
    }

    private Bench bench() {
        return new Bench(folder).between(source, target).with("PGPASSWORD", TestServer.PASSWORD);
    }

    private void succeedsAndCrashes(String... command) {
        bench().run(command).exits(0);
        crash();
    }

    private long ledgers() {
        return target.number("SELECT count(*) FROM pg_namespace WHERE nspname ~ '^bench_ledger'");
    }

    @Test
    void aCopyKeepsItsRowsAndASyncItsSequencesAndChanges() {
        succeedsAndCrashes("copy", "--table=t");
        assertThat(target.rows("t")).isEqualTo(source.rows("t"));
        assertThat(ledgers()).isZero();

        source.execute("SELECT setval('t_id_seq', 9000)");
        succeedsAndCrashes("copy", "--table=t", "--sync");
        assertThat(target.number("SELECT last_value FROM t_id_seq")).isEqualTo(9000);

        for (String mode : List.of("--sync", "--overwrite")) {
            source.execute("UPDATE t SET v = v || 'x' WHERE id = 1");
            succeedsAndCrashes("copy", "--table=t", mode);
            assertThat(target.rows("t")).as(mode).isEqualTo(source.rows("t"));
            assertThat(ledgers()).as(mode).isZero();
        }
    }

    @Test
    void aLoadThatAppendsKeepsItsRowsAndItsSequence() {
        target.execute("INSERT INTO t (v) VALUES ('old'); CHECKPOINT");
        Folders.replace(folder.resolve("t.csv"), "id,v\n700,new\n");
        succeedsAndCrashes("load", "t.csv", "--table=t");
        assertThat(target.rows("t")).containsExactly("(1,old)", "(700,new)");
        assertThat(target.number("SELECT last_value FROM t_id_seq")).isEqualTo(700);
    }

    @Test
    void aJobKeepsEveryOneOfItsCommits() {
        Folders.replace(
                folder.resolve("job.conf"),
                "commit = 2;\nsource: " + end(source, "SELECT * FROM t WHERE id > $1", "id") + "destination: "
                        + end(target, "INSERT INTO t VALUES", "SELECT coalesce(max(id), 0) FROM t"));
        succeedsAndCrashes("job", "job.conf");
        assertThat(target.rows("t")).isEqualTo(source.rows("t"));
        assertThat(target.number("SELECT count(DISTINCT xmin::text) FROM t")).isEqualTo(3);
    }

    private static String end(TestDatabase database, String data, String key) {
        Endpoint at = database.endpoint();
        return "{ conn: { type = \"postgresql\"; host = \"%s\"; port = %d; dbnm = \"%s\"; user = \"%s\"; }; data = \"%s\"; key = \"%s\"; };\n"
                .formatted(at.host(), at.port(), at.database(), at.user(), data, key);
    }

    @Test
    void aProgramsRowsAreKept() {
        new TableLoader(target.endpoint().url(), "t", List.of("id", "v"))
                .load(List.of(List.of(1, "one")).iterator());
        crash();
        assertThat(target.rows("t")).containsExactly("(1,one)");
    }

    @Test
    void anAbandonedCopyStaysUndone() {
        source.execute("INSERT INTO t (v) SELECT repeat('v', 100) FROM generate_series(1, 30000)");
        Bench.Running copy = bench().start("copy", "--table=t", "--max-rate=1m");
        Await.until("rows have arrived", () -> target.number("SELECT count(*) FROM t") > 0);
        copy.kill();
        target.execute("CHECKPOINT");
        succeedsAndCrashes("copy", "--table=t", "--abandon");
        assertThat(ledgers()).isZero();
        assertThat(target.rows("t")).isEmpty();
    }

    @Test
    void aSettingThatWaitsForMoreThanTheDiskIsKept() {
        target.execute("ALTER DATABASE " + target.endpoint().database() + " SET synchronous_commit = remote_apply");
        assertThat(target.text("SHOW synchronous_commit")).isEqualTo("remote_apply");
    }
}
