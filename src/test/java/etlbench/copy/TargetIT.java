package etlbench.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import etlbench.local.Cluster;
import etlbench.testing.Assume;
import etlbench.testing.TestDatabase;
import etlbench.testing.TestServer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

/** What the copy does to spare the target work must not stop it, whatever that target allows or others do there. */
class TargetIT {
    private static final String TABLE = "CREATE TABLE t (id int, note text)";
    private static final String ROWS = "INSERT INTO t SELECT g, 'row ' || g FROM generate_series(1, 30000) g";

    @Test
    void someoneWhoWaitsToLockAGrowingTableGetsATurn() {
        Migration migration = new Migration().both(TABLE).onSource(ROWS).tables("t");
        AtomicReference<CompletableFuture<TestDatabase>> other = new AtomicReference<>();

        // Without the timeout, the workers would queue behind it for ever.
        migration.runDisturbed(
                1,
                () -> other.set(CompletableFuture.supplyAsync(() -> migration.target.execute(
                        "SET lock_timeout = '20s'; ALTER TABLE t SET (fillfactor = 90), ALTER note SET DEFAULT ''"))));

        other.get().join();
        assertThat(migration.target.rows("t")).isEqualTo(migration.source.rows("t"));
    }

    @Test
    void aTableThatItsOwnerMayOnlyAppendToIsFilled() {
        String owner = TestServer.target().role("only_appends", "");
        Migration migration = new Migration(
                        TestServer.source().database(),
                        TestServer.target().databaseWith("OWNER " + owner).as(owner))
                .both(TABLE)
                .onSource(ROWS)
                .onTarget("REVOKE ALL ON t FROM CURRENT_USER; GRANT SELECT, INSERT ON t TO CURRENT_USER")
                .tables("t");

        assertThat(migration.runAndCompare("t").rowsSent()).isEqualTo(30000);
    }

    @Test
    void heirsAndPartitionsArriveFrozenForAnOwnerThatIsNoSuperuser() {
        Assume.dumpPrograms();
        String owner = TestServer.target().role("only_creates", "");
        Migration migration = new Migration(
                        TestServer.source().database(),
                        TestServer.target().databaseWith("OWNER " + owner).as(owner))
                .onSource(TABLE + ";" + ROWS + """
                        ; ALTER TABLE t ADD PRIMARY KEY (id);
                        CREATE TABLE heir () INHERITS (t); INSERT INTO heir TABLE t;
                        CREATE TABLE parted (id int REFERENCES t, note text) PARTITION BY LIST (id);
                        CREATE TABLE part PARTITION OF parted DEFAULT; INSERT INTO parted TABLE ONLY t""");
        migration.keepAccess = false;
        migration.rangeBytes = 4 << 20;

        migration.runAndCompare("t", "heir", "parted");

        assertThat(migration.target.texts(
                        "SELECT relname FROM pg_class WHERE relname IN ('t', 'heir', 'part') AND relallvisible > 0"))
                .hasSize(3);
    }

    @Test
    void aLedgerThatMayNotBeDroppedStopsTheCopyWithTheReason() {
        Assume.dumpPrograms();
        Migration migration = new Migration()
                .onSource(TABLE + "; INSERT INTO t VALUES (1); CREATE PUBLICATION everything FOR TABLE t");
        migration.keepAccess = false;
        migration.target.as(Cluster.USER).execute("""
                CREATE FUNCTION refuse() RETURNS event_trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'schemas are for ever'; END $$;
                CREATE EVENT TRIGGER keep ON ddl_command_start WHEN TAG IN ('DROP SCHEMA') EXECUTE FUNCTION refuse();
                ALTER EVENT TRIGGER keep ENABLE ALWAYS""");

        assertThatThrownBy(() -> migration.copy(status -> {}).run(plan -> {}))
                .hasMessageContainingAll("schemas are for ever", "unfinished");

        migration.onTarget("DROP EVENT TRIGGER keep").runAndCompare("t");
        assertThat(migration.target.texts("SELECT pubname FROM pg_publication")).containsExactly("everything");
    }
}
