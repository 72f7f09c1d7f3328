package etlbench.copy;

import static org.assertj.core.api.Assertions.assertThat;

import etlbench.copy.CopyRequest.Mode;
import etlbench.copy.Migration.Role;
import etlbench.postgres.Session;
import etlbench.testing.Bench;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.io.TempDir;

/** Rows and definitions that the target had change in one transaction, or not at all. */
class AllOrNothingIT {
    @EachRoleAndMode
    void aKillAfterTheParentHasChangedLeavesTheOldRowsAndKeys(Role role, Mode mode, @TempDir Path folder) {
        Migration migration = Migration.as(role).mode(mode).both(Gate.FUNCTION + """
                CREATE TABLE parent (id int PRIMARY KEY);
                CREATE TABLE child (id int PRIMARY KEY, parent int REFERENCES parent); CREATE INDEX ON child (gate(id));
                CREATE TABLE part (id int, parent int REFERENCES parent) PARTITION BY LIST (id);
                CREATE TABLE part_all PARTITION OF part DEFAULT;
                CREATE TRIGGER same BEFORE UPDATE ON child FOR EACH ROW EXECUTE FUNCTION suppress_redundant_updates_trigger();
                INSERT INTO parent VALUES (1), (2); INSERT INTO child VALUES (1, 2); INSERT INTO part VALUES (1, 2)""");
        migration.onSource("""
                INSERT INTO parent VALUES (3); UPDATE child SET parent = 3; UPDATE part SET parent = 3;
                INSERT INTO child VALUES (99, 3); DELETE FROM parent WHERE id < 3""");
        String guards = """
                SELECT concat(oid, convalidated) FROM pg_constraint WHERE connamespace = 'public'::regnamespace
                UNION ALL SELECT concat(t.oid, tgenabled) FROM pg_trigger t JOIN pg_class c ON c.oid = tgrelid
                WHERE relnamespace = 'public'::regnamespace ORDER BY 1""";
        List<String> guardsBefore = migration.target.texts(guards);
        List<String> before = migration.dump();

        Bench bench = new Bench(folder).between(migration.source, migration.target);
        try (Gate gate = new Gate(migration.target)) {
            Bench.Running copy = bench.start("copy", "--" + mode.name().toLowerCase(Locale.ROOT));
            gate.stop(copy::await);
            assertThat(migration.target.texts(guards)).isEqualTo(guardsBefore);
            copy.kill();
        }
        Dumps.assertSame(migration.dump("--exclude-schema=bench_*"), before);
        migration.abandonIfUnfinished();
        Dumps.assertSame(migration.dump(), before);
        migration.runAndCompareDumps();
    }

    @EachRoleAndMode
    void aValueThatTheTargetCannotStoreLeavesEveryTableAsItWas(Role role, Mode mode) {
        Migration.as(role, "ENCODING LATIN1 LC_COLLATE 'C' LC_CTYPE 'C' TEMPLATE template0")
                .mode(mode)
                .both("""
                        CREATE TABLE a (id int PRIMARY KEY, v text); CREATE TABLE z (LIKE a INCLUDING ALL);
                        INSERT INTO a VALUES (1, 'old'); INSERT INTO z VALUES (1, 'old')""")
                .onSource("UPDATE a SET v = 'new'; UPDATE z SET v = '€'")
                .failsAndChangesNothing("LATIN1");
    }

    @EachRoleAndMode
    void aDuplicateLeavesRowsSequencesLargeObjectsAndTheSetOfTablesAsTheyWere(Role role, Mode mode) {
        Migration.as(role).mode(mode).both("""
                        CREATE TABLE a (id serial PRIMARY KEY); CREATE TABLE z (v int CONSTRAINT once UNIQUE); CREATE TABLE empty (v int);
                        INSERT INTO a DEFAULT VALUES; INSERT INTO z VALUES (1); SELECT lo_from_bytea(70001, 'old'), lo_create(70002)""").onSource("""
                        INSERT INTO a DEFAULT VALUES; ALTER TABLE z DROP CONSTRAINT once; INSERT INTO z VALUES (1);
                        INSERT INTO empty VALUES (1); CREATE TABLE added AS SELECT 1 AS v;
                        SELECT lo_put(70001, 0, 'new'), lo_unlink(70002), lo_create(70003)""").failsAndChangesNothing("once");
    }

    @EachRoleAndMode
    void aViewThatCannotBeRefreshedLeavesRowsAndSequencesAsTheyWere(Role role, Mode mode) {
        Migration.as(role)
                .mode(mode)
                .both("""
                        CREATE TABLE t (id serial PRIMARY KEY, v int); INSERT INTO t (v) VALUES (1);
                        CREATE MATERIALIZED VIEW inverse AS SELECT 1 / v AS v FROM t""")
                .onSource("INSERT INTO t (v) VALUES (0)")
                .failsAndChangesNothing("division by zero");
    }

    @EachRoleAndMode
    void nobodyQueuesForLongBehindOurWaitForALock(Role role, Mode mode) {
        Migration migration = Migration.as(role)
                .mode(mode)
                .both("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1)")
                .onSource("INSERT INTO t VALUES (2)");
        Background copy;
        try (Session holder = migration.target.open()) {
            holder.execute("BEGIN; UPDATE t SET id = id");
            copy = new Background(migration::run).untilItWaitsIn(migration.target);
            // This would wait for as long as the holder does, if the copy kept its place in the queue.
            migration.onTarget("SET lock_timeout = '20s'; SELECT FROM t; DELETE FROM t WHERE id = 3");
            assertThat(copy.isDone()).isFalse();
        }
        copy.join();
        assertThat(migration.target.rows("t")).containsExactly("(1)", "(2)");
    }

    @EachRoleAndMode
    void whatOnlyTheTargetHasStaysAndIsNamed(Role role, Mode mode) {
        Migration migration = Migration.as(role).mode(mode).both("""
                        CREATE TABLE log (id int); CREATE TABLE log_2023 () INHERITS (log); CREATE TABLE documents (body oid);
                        INSERT INTO log VALUES (1); INSERT INTO log_2023 VALUES (2023);
                        INSERT INTO documents VALUES (lo_from_bytea(70001, 'mine')); SELECT lo_from_bytea(70002, 'old');
                        CREATE MATERIALIZED VIEW totals AS SELECT count(*) FROM log""").onSource("""
                        DROP TABLE log_2023, documents; SELECT lo_unlink(70001), lo_put(70002, 0, 'new'); INSERT INTO log VALUES (2);
                        DROP MATERIALIZED VIEW totals; CREATE MATERIALIZED VIEW totals AS SELECT count(*) FROM log WHERE id > 1""");
        assertThat(String.join("\n", migration.run().differences())).contains("log_2023", "documents", "totals");
        assertThat(migration.target.rows("log")).containsExactly("(1)", "(2)", "(2023)");
        assertThat(migration.target.text("SELECT encode(lo_get(body) || lo_get(70002), 'escape') FROM documents"))
                .isEqualTo("minenew");
    }
}
