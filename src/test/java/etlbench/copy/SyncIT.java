package etlbench.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import etlbench.copy.Migration.Role;
import etlbench.postgres.Session;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What only {@code --sync} promises. */
class SyncIT {
    private static Migration shop(Role role) {
        return Migration.as(role).mode(CopyRequest.Mode.SYNC).both(Gate.FUNCTION + """
                CREATE TABLE parent (id int PRIMARY KEY, name text); CREATE TABLE same (id int);
                CREATE TABLE child (id int PRIMARY KEY, parent int REFERENCES parent ON DELETE CASCADE); CREATE INDEX ON child (gate(id));
                INSERT INTO parent VALUES (1, 'a'), (2, 'b'), (3, 'c'); INSERT INTO child VALUES (1, 1), (2, 2), (3, 3); INSERT INTO same VALUES (1)""");
    }

    @ParameterizedTest
    @EnumSource
    void rowsAreUpdatedByKeyInOneTransactionAndNoKeyIsDropped(Role role) {
        Migration migration = shop(role)
                .onTarget("ALTER TABLE parent ADD mine int; UPDATE parent SET mine = 10 * id")
                .onSource("""
                        UPDATE parent SET name = 'new' WHERE id = 1; INSERT INTO parent VALUES (4, 'd');
                        UPDATE child SET parent = 4 WHERE id = 2; DELETE FROM parent WHERE id = 2""");
        String untouched = """
                (SELECT xmin::text FROM child WHERE id <> 2 UNION ALL SELECT xmin::text FROM parent WHERE id = 3
                 UNION ALL SELECT oid::text FROM pg_constraint WHERE contype = 'f')""";
        List<String> before = migration.target.rows(untouched);
        assertThat(migration.runAndCompare("child").rowsSent()).isEqualTo(3);
        assertThat(migration.target.rows("parent")).containsExactly("(1,new,10)", "(3,c,30)", "(4,d,)");
        assertThat(migration.target.rows(untouched)).isEqualTo(before);
    }

    @ParameterizedTest
    @EnumSource
    void writersAreKeptOutEvenOfATableThatWasFoundEqualAndReadersSeeTheOldRows(Role role) {
        Migration migration =
                shop(role).onSource("INSERT INTO parent VALUES (4, 'd'); INSERT INTO child VALUES (99, 4)");
        Background sync;
        try (Gate gate = new Gate(migration.target)) {
            sync = gate.stop(migration::runAndCompareDumps);
            assertThatThrownBy(() -> migration.onTarget("SET lock_timeout = '50ms'; INSERT INTO same VALUES (2)"))
                    .hasMessageContaining("lock timeout");
            assertThat(migration.target.texts("SET lock_timeout = '20s'; SELECT count(*) FROM parent"))
                    .containsExactly("3");
        }
        sync.join();
    }

    @ParameterizedTest
    @EnumSource
    void aRowThatChangesAfterItsTableWasFoundEqualIsNoticedUnderACondition(Role role) {
        Migration migration = shop(role)
                .onSource("INSERT INTO child VALUES (99, 1)")
                .tables("parent", "child", "same")
                .where("id > 0");
        Background sync;
        try (Session writer = migration.target.open()) {
            // The sync cannot see this row until it has compared the tables, and waits for their locks.
            writer.execute("BEGIN; INSERT INTO same VALUES (2); UPDATE child SET parent = 2 WHERE id = 1");
            sync = new Background(migration::run).untilItWaitsIn(migration.target);
            writer.execute("COMMIT");
        }
        if (sync.succeeds()) {
            Dumps.assertSame(migration.dump(), Dumps.of(migration.source));
        } else {
            assertThat(migration.target.rows("child")).containsExactly("(1,2)", "(2,2)", "(3,3)");
        }
    }
}
