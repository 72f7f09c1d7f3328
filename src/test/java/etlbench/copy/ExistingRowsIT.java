package etlbench.copy;

import static org.assertj.core.api.Assertions.assertThat;

import etlbench.testing.Assume;
import etlbench.testing.TestDatabase;
import etlbench.testing.TestServer;
import etlbench.verify.Selection;
import org.junit.jupiter.api.Test;

/** Targets that already hold rows: the refusal, {@code --sync} and {@code --overwrite}. */
class ExistingRowsIT {
    private final Migration migration = new Migration()
            .both("CREATE TABLE t (id serial, note text)")
            .onSource("INSERT INTO t (note) SELECT 'row ' || g % 900 FROM generate_series(1, 3000) g");

    @Test
    void aSecondRunChangesNothing() {
        migration.run();
        String before = migration.target.text("SELECT max(xmin::text) FROM t");
        Summary again = migration.run();
        assertThat(again.changed()).isFalse();
        assertThat(again.sequencesAdvanced()).isZero();
        assertThat(migration.target.text("SELECT max(xmin::text) FROM t")).isEqualTo(before);
    }

    @Test
    void allProblemsAreReportedTogether() {
        migration
                .onTarget(
                        "INSERT INTO t VALUES (1, 'mine'); CREATE TABLE narrow (a int); CREATE VIEW taken AS SELECT 1; CREATE TABLE strict (a int NOT NULL, b int NOT NULL)")
                .onSource(
                        "CREATE TABLE narrow (a int, b int); CREATE TABLE taken (); CREATE TABLE strict (a int); INSERT INTO strict VALUES (NULL)")
                .isRefused(
                        "public.t holds other rows",
                        "lacks the column public.narrow.\"b\"",
                        "public.taken is not a table",
                        "strict.\"a\" is NOT NULL",
                        "Only the target has public.strict.\"b\"");
    }

    @Test
    void syncSendsOnlyWhatDiffersWithNoKeyAndMovesSequences() {
        migration.onSource("INSERT INTO t VALUES (1, 'row 1'), (1, 'row 1')").run();
        migration
                .onSource(
                        "UPDATE t SET note = 'changed' WHERE id = 10; DELETE FROM t WHERE id = 20; INSERT INTO t (note) VALUES (NULL)")
                .onTarget("INSERT INTO t VALUES (-1, 'extra'), (1, 'row 1')")
                .mode(CopyRequest.Mode.SYNC);
        assertThat(migration.runAndCompare("t").rowsSent()).isEqualTo(2);
        assertThat(migration.target.number("SELECT nextval('t_id_seq')")).isEqualTo(3002);
    }

    @Test
    void syncKeepsTheTargetsOwnColumnsInRowsThatAreEqualAndItsRowsOutsideTheCondition() {
        migration.run();
        migration
                .onTarget("ALTER TABLE t ADD mine int; UPDATE t SET mine = id")
                .onSource("UPDATE t SET note = 'changed' WHERE id > 1000")
                .tables("t")
                .where("id <= 2500")
                .mode(CopyRequest.Mode.SYNC)
                .run();
        assertThat(migration.target.text("SELECT count(*) || ' ' || count(mine) FROM t"))
                .isEqualTo("3000 1500");
    }

    @Test
    void syncReplacesEveryRowWhenAllDiffer() {
        migration.run();
        migration.onSource("UPDATE t SET note = 'changed'").mode(CopyRequest.Mode.SYNC);

        assertThat(migration.runAndCompare("t").rowsSent()).isEqualTo(3000);
    }

    @Test
    void aSequenceNeverGoesBack() {
        migration
                .onTarget("SELECT setval('t_id_seq', 9000)")
                .mode(CopyRequest.Mode.OVERWRITE)
                .run();
        assertThat(migration.verification().differences()).isEmpty();
        assertThat(migration.target.number("SELECT nextval('t_id_seq')")).isEqualTo(9001);
    }

    @Test
    void overwriteEmptiesNothingUnlessTheSourceIsReadable() {
        migration.onTarget("INSERT INTO t VALUES (1, 'mine')").mode(CopyRequest.Mode.OVERWRITE);
        TestDatabase readable = migration.source;
        migration.source = readable.as(TestServer.source().role("stranger", ""));
        migration.isRefused("may not read public.t");
        migration.source = readable;
        migration.runAndCompare("t");
    }

    @Test
    void overwriteRemakesATableThatNoLongerFitsWithWhatRestsOnIt() {
        Assume.dumpPrograms();
        migration
                .both(
                        "CREATE TYPE hue AS ENUM ('r', 'b'); ALTER TABLE t ADD PRIMARY KEY (id); CREATE TABLE child (t int REFERENCES t, h hue);"
                                + "CREATE VIEW v AS SELECT id FROM t; CREATE VIEW w AS TABLE v")
                .onSource("INSERT INTO child VALUES (1, 'r')")
                .run();
        migration
                .onSource("ALTER TABLE t ADD more int DEFAULT 7; ALTER TYPE hue ADD VALUE 'g' BEFORE 'b'")
                .onSource("UPDATE child SET h = 'g'");
        migration.mode(CopyRequest.Mode.OVERWRITE).tables("t").isRefused("view public.v");

        migration.selection = Selection.EVERYTHING;
        migration.runAndCompare("t", "child", "w");
        Dumps.assertSame(Dumps.of(migration.target), Dumps.of(migration.source));
    }

    @Test
    void aNewPartitionJoinsTheTargetsTable() {
        Assume.dumpPrograms();
        migration
                .both(
                        "CREATE TABLE p (id int PRIMARY KEY) PARTITION BY RANGE (id); CREATE TABLE p1 PARTITION OF p FOR VALUES FROM (0) TO (10)")
                .onSource("INSERT INTO p VALUES (1)")
                .run();
        migration
                .onSource("CREATE TABLE p2 PARTITION OF p FOR VALUES FROM (10) TO (20); INSERT INTO p VALUES (2), (11)")
                .mode(CopyRequest.Mode.SYNC)
                .runAndCompare("p");
        Dumps.assertSame(Dumps.of(migration.target), Dumps.of(migration.source));
    }
}
