package etlbench.copy;

import static etlbench.failure.Failure.Category.FAILED;
import static etlbench.failure.Failure.Category.REFUSED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import etlbench.copy.Migration.Role;
import etlbench.postgres.Session;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A plain owner abandons, unless a test needs more rights. */
class AbandonIT {
    private static final String TABLE = "CREATE TABLE t (id int PRIMARY KEY, pad text);";
    private static final String ROWS = "INSERT INTO t SELECT g, repeat('p', 100) FROM generate_series(1, 1500) g;";

    private static Migration created() {
        return Migration.as(Role.OWNER).onSource(TABLE + ROWS);
    }

    private static Migration filled() {
        return created().onTarget(TABLE).tables("t");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DELETE FROM t WHERE id = (SELECT min(id) FROM t); INSERT INTO t VALUES (-1, 'mine')",
                "UPDATE t SET pad = 'mine' WHERE id = (SELECT min(id) FROM t)"
            })
    void someoneElsesRowIsNotDeletedThoughTheCountIsRight(String change) {
        for (Migration migration : List.of(created(), filled())) {
            migration.dieAfterPieces(2);
            migration.onTarget(change).cannotBeAbandoned(REFUSED, "public.t has 1 row");
            assertThat(migration.onTarget("DELETE FROM t WHERE pad = 'mine'").abandon())
                    .isEmpty();
        }
    }

    @Test
    void rowsOfSeveralRepairsAreOursAlsoAfterAVacuum() {
        Migration migration = filled();
        migration.dieAt("Analyzing");
        for (int id = 1; id <= 2; id++) {
            migration.onSource("UPDATE t SET pad = 'repaired' WHERE id = " + id).dieAt("Analyzing");
        }
        assertThat(migration.target.number("SELECT count(DISTINCT xmin::text) FROM t WHERE pad = 'repaired'"))
                .isEqualTo(2);
        assertThat(migration.onTarget("VACUUM (FULL, FREEZE) t").abandon()).isEmpty();
        assertThat(migration.target.rows("t")).isEmpty();
    }

    @Test
    void aRowInATableThatWasOnlyCreatedIsNotDropped() {
        Migration migration = created().onSource("CREATE TABLE log (line text)").excluding(List.of(), List.of("log"));
        migration.dieAfterPieces(2);
        migration.onTarget("INSERT INTO log VALUES ('mine')").cannotBeAbandoned(REFUSED, "public.log has 1 row");
    }

    @Test
    void someoneElsesPartitionIsNotDroppedWithOurTable() {
        Migration migration = created()
                .onSource(
                        "CREATE TABLE p (id int) PARTITION BY LIST (id); CREATE TABLE a PARTITION OF p FOR VALUES IN (1)");
        migration.dieAfterPieces(2);
        migration.onTarget("CREATE TABLE mine PARTITION OF p FOR VALUES IN (2); INSERT INTO p VALUES (2)");
        assertThat(migration.abandon()).singleElement().asString().contains("public.p stays");
        assertThat(migration.target.rows("mine")).containsExactly("(2)");
        assertThat(migration.target.texts("SELECT tablename FROM pg_tables WHERE schemaname = 'public'"))
                .containsExactlyInAnyOrder("p", "mine");
    }

    @Test
    void aRowThatCommitsWhileWeWaitIsSeenAndNobodyQueuesBehindUs() {
        Migration migration = created();
        migration.dieAfterPieces(2);
        try (Session writer = migration.target.open()) {
            writer.execute("BEGIN; INSERT INTO t VALUES (-1, 'mine')");
            Background abandon = new Background(migration::abandon).untilItWaitsIn(migration.target);
            migration.onTarget("SET lock_timeout = '20s'; SELECT FROM t");
            writer.execute("COMMIT");
            assertThatThrownBy(abandon::join).hasMessageContaining("public.t has 1 row");
        }
        assertThat(migration.target.rows("t")).contains("(-1,mine)");
    }

    @Test
    void aKeyThatCannotComeBackKeepsTheLedgerAndTheRows() {
        Migration migration = filled().onTarget("CREATE TABLE mine (t int CONSTRAINT to_t REFERENCES t)");
        List<String> before = Dumps.of(migration.target);
        migration.dieAt("Analyzing");
        migration
                .onTarget("INSERT INTO mine VALUES (1)")
                .cannotBeAbandoned(FAILED, "to_t of public.mine", "violates", "VALIDATE CONSTRAINT to_t");
        assertThat(migration.onTarget("DELETE FROM mine").abandon()).isEmpty();
        Dumps.assertSame(Dumps.of(migration.target), before);
    }

    @Test
    void anIndexThatCannotComeBackIsOwedUnlessItsTableGoes() {
        String rename = "ALTER TABLE t RENAME id TO other";
        Migration kept = filled();
        kept.dieAfterPieces(2);
        kept.onTarget(rename).cannotBeAbandoned(FAILED, "t_pkey", "\"id\" does not exist", "CREATE UNIQUE INDEX");

        Migration dropped = created();
        dropped.dieAfterPieces(2);
        assertThat(dropped.onTarget(rename).abandon()).isEmpty();
    }

    @Test
    void theDefinitionsOfATableThatHasGoneAreShown() {
        Migration migration = filled();
        migration.dieAfterPieces(2);
        assertThat(migration.onTarget("ALTER TABLE t RENAME TO other").abandon())
                .singleElement()
                .asString()
                .contains("CREATE UNIQUE INDEX t_pkey");
    }

    @Test
    void keysThatTheCopyHadWeakenedAreWholeAgain() {
        Migration migration = Migration.as(Role.OWNER)
                .both("""
                        CREATE TABLE parent (id int PRIMARY KEY); CREATE TABLE child (id int, parent int REFERENCES parent);
                        CREATE TABLE part (id int, parent int REFERENCES parent) PARTITION BY LIST (id);
                        CREATE TABLE part_all PARTITION OF part DEFAULT""")
                .onSource(
                        "INSERT INTO parent VALUES (1), (2); INSERT INTO child VALUES (1, 2); INSERT INTO part VALUES (1, 2)")
                .where("id = 1");
        List<String> before = Dumps.of(migration.target);
        migration.dieAt("Analyzing");
        assertThat(migration.target.number("SELECT count(*) FROM pg_constraint WHERE NOT convalidated"))
                .isEqualTo(2);
        assertThat(migration.abandon()).isEmpty();
        Dumps.assertSame(Dumps.of(migration.target), before);
    }

    @Test
    void theTargetsEventTriggersDoNotFireForASuperuser() {
        Migration migration = Migration.as(Role.SUPERUSER).onSource(TABLE + ROWS);
        migration.dieAfterPieces(2);
        migration.onTarget("""
                CREATE TABLE ddl_log (tag text);
                CREATE FUNCTION log_ddl() RETURNS event_trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO public.ddl_log VALUES (tg_tag); END';
                CREATE EVENT TRIGGER audit ON ddl_command_end EXECUTE FUNCTION log_ddl()""");
        assertThat(migration.abandon()).isEmpty();
        assertThat(migration.target.rows("ddl_log")).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void aLargeObjectThatSomeoneHasWrittenToIsNotDeleted(Role role) {
        Migration migration =
                Migration.as(role).onSource(TABLE + ROWS + "SELECT lo_from_bytea(70001, 'x'), lo_create(70002)");
        migration.dieAt("Analyzing");
        migration.onTarget("SELECT lo_put(70001, 0, 'y')").cannotBeAbandoned(REFUSED, "large object 70001");
        assertThat(migration.onTarget("SELECT lo_unlink(70001)").abandon()).isEmpty();
        assertThat(migration.target.texts("SELECT oid FROM pg_largeobject_metadata"))
                .isEmpty();
    }

    @Test
    void moreTablesThanOneTransactionCanLockAreAllCheckedFirst() {
        Migration migration = created().onSource("""
                DO $$BEGIN FOR n IN 1..320 LOOP EXECUTE format('CREATE TABLE t%s AS SELECT 1 AS id', n); END LOOP; END$$""");
        List<String> before = Dumps.of(migration.target);
        migration.dieAt("Analyzing");
        migration.onTarget("INSERT INTO t99 VALUES (2)").cannotBeAbandoned(REFUSED, "public.t99 has 1 row");
        assertThat(migration.onTarget("DELETE FROM t99 WHERE id = 2").abandon()).isEmpty();
        Dumps.assertSame(Dumps.of(migration.target), before);
    }
}
