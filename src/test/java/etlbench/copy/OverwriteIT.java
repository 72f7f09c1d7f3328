package etlbench.copy;

import static org.assertj.core.api.Assertions.assertThat;

import etlbench.copy.Migration.Role;
import etlbench.postgres.Session;
import etlbench.testing.Bench;
import etlbench.testing.TestServer;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What only {@code --overwrite} promises. */
class OverwriteIT {
    private static Migration shop(Role role) {
        return Migration.as(role)
                .mode(CopyRequest.Mode.OVERWRITE)
                .both(Gate.FUNCTION + """
                        CREATE TABLE t (id serial PRIMARY KEY, pad text); CREATE INDEX ON t (gate(id));
                        CREATE TABLE child (t int REFERENCES t); CREATE VIEW v AS SELECT id FROM t;
                        INSERT INTO t (pad) VALUES ('old'); INSERT INTO child VALUES (1)""")
                .onSource(
                        "UPDATE t SET pad = 'new'; INSERT INTO t (pad) SELECT repeat('p', 100) FROM generate_series(2, 1500)");
    }

    @ParameterizedTest
    @EnumSource
    void readersSeeTheOldRowsUntilTheNewOnesAreIndexed(Role role) {
        Migration migration = shop(role);
        try (Session reader = migration.target.open()) {
            reader.execute("SET lock_timeout = '20s'; PREPARE counting AS SELECT count(*) FROM v");
            Background overwrite;
            try (Gate gate = new Gate(migration.target)) {
                overwrite = gate.stop(migration::runAndCompareDumps);
                assertThat(reader.number("EXECUTE counting")).isEqualTo(1);
            }
            while (!overwrite.isDone()) {
                assertThat(reader.number("EXECUTE counting")).isIn(1L, 1500L);
                reader.execute("SELECT pg_sleep(0.005)");
            }
            overwrite.join();
            assertThat(reader.number("EXECUTE counting")).isEqualTo(1500);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aKilledLoadLeavesTheOldRowsAndIsAbandonedOrResumed(Role role) {
        Migration migration = shop(role);
        List<String> before = migration.dump();
        migration.dieAfterPieces(3);
        Dumps.assertSame(migration.dump("--exclude-schema=bench_*"), before);
        assertThat(migration.abandon()).isEmpty();
        Dumps.assertSame(migration.dump(), before);

        migration.dieAfterPieces(6);
        migration.onSource("UPDATE t SET pad = 'newer' WHERE id = 1");
        assertThat(migration.runAndCompareDumps().rowsSent()).isLessThan(1400);
    }

    @ParameterizedTest
    @EnumSource
    void aTableThatNoLongerFitsKeepsItsRowsAndItsShapeUntilTheEnd(Role role) {
        Migration migration = shop(role).onSource("ALTER TABLE t ADD more int DEFAULT 7");
        List<String> before = migration.dump();
        migration.dieAfterPieces(3);
        assertThat(migration.target.rows("t")).containsExactly("(1,old)");
        assertThat(migration.abandon()).isEmpty();
        Dumps.assertSame(migration.dump(), before);
        migration.runAndCompareDumps();

        migration
                .onSource("ALTER TABLE t DROP pad, ALTER more TYPE text; UPDATE t SET more = 'word'")
                .onTarget("SELECT setval('t_id_seq', 5000)");
        migration.runAndCompare("t");
        assertThat(migration.target.number("SELECT nextval('t_id_seq')")).isEqualTo(5001);
    }

    @ParameterizedTest
    @EnumSource
    void theTargetsOwnDefinitionsSurvive(Role role) {
        TestServer.target().role("analyst", "");
        keepsDefinitions(shop(role).onTarget("""
                GRANT SELECT ON t, v TO analyst WITH GRANT OPTION; GRANT UPDATE (pad) ON t TO analyst; GRANT USAGE ON t_id_seq TO analyst;
                REVOKE TRIGGER ON child FROM CURRENT_USER; ALTER DEFAULT PRIVILEGES GRANT DELETE ON TABLES TO analyst;
                CREATE INDEX mine ON t (pad) WITH (fillfactor = 50); ALTER TABLE t CLUSTER ON mine, REPLICA IDENTITY FULL, SET (fillfactor = 70);
                ALTER TABLE t ALTER pad SET STATISTICS 7, ALTER pad SET STORAGE MAIN, ALTER pad SET DEFAULT 'mine', ADD own int DEFAULT 3;
                ALTER TABLE t ADD CONSTRAINT positive CHECK (id > 0), ENABLE ROW LEVEL SECURITY; CREATE POLICY few ON t TO analyst USING (id < 9);
                CREATE STATISTICS pairs ON id, pad FROM t; COMMENT ON TABLE t IS 'a'; COMMENT ON COLUMN t.pad IS 'b'; COMMENT ON INDEX mine IS 'c';
                CREATE VIEW grouped WITH (security_barrier) AS SELECT id, pad FROM t GROUP BY id; CREATE VIEW above AS TABLE v;
                COMMENT ON VIEW v IS 'd'; CREATE RULE no_delete AS ON DELETE TO v DO INSTEAD NOTHING"""));
    }

    @ParameterizedTest
    @EnumSource
    void dependantsThatCannotBeMadeAgainSurviveToo(Role role) {
        Migration migration = shop(role).onTarget("""
                CREATE FUNCTION all_rows() RETURNS SETOF t LANGUAGE sql AS 'TABLE public.t';
                CREATE TABLE archive (was t); INSERT INTO archive SELECT t FROM t;
                CREATE MATERIALIZED VIEW totals AS SELECT count(*) FROM t""");
        keepsDefinitions(migration.onTargetAsSuperuser("CREATE VIEW administrators AS SELECT t FROM child"));
        assertThat(migration.target.number("SELECT count(*) FROM all_rows()")).isEqualTo(1500);
        assertThat(migration.target.text("SELECT (was).pad FROM archive")).isEqualTo("old");
    }

    private static void keepsDefinitions(Migration migration) {
        List<String> before = migration.dump("--schema-only");
        migration.tables("t", "child").runAndCompare("v", "child");
        Dumps.assertSame(migration.dump("--schema-only"), before);
    }

    @Test
    void onlyAMirrorEmptiesAMaterializedViewThatTheSourceHasNotPopulated() {
        Migration migration = shop(Role.OWNER)
                .both("CREATE MATERIALIZED VIEW m AS SELECT 1")
                .onSource("REFRESH MATERIALIZED VIEW m WITH NO DATA");
        migration.run();
        assertThat(migration.target.rows("m")).containsExactly("(1)");
        migration.mode(CopyRequest.Mode.MIRROR_SYNC).run();
        assertThat(migration.verification().differences()).isEmpty();
    }

    @Test
    void thePlanSaysHowMuchMoreDiskItNeeds(@TempDir Path folder) {
        Migration migration = shop(Role.OWNER);
        assertThat(new Bench(folder)
                        .between(migration.source, migration.target)
                        .run("copy", "--overwrite", "--dry-run")
                        .exits(0)
                        .out())
                .containsPattern("(?m)^(?=.*disk).*\\d ?[kKM]i?B");
    }
}
