package etlbench.copy;

import static org.assertj.core.api.Assertions.assertThat;

import etlbench.copy.CopyRequest.Mode;
import etlbench.copy.Migration.Role;
import etlbench.local.Cluster;
import etlbench.postgres.Session;
import etlbench.testing.TestServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What dropping a table for its copy must not lose, change or show. */
class SwapIT {
    private static Migration partitioned(Role role) {
        return Migration.as(role)
                .mode(Mode.OVERWRITE)
                .both("""
                        CREATE TABLE p (id int, k int, pad text, PRIMARY KEY (id, k)) PARTITION BY LIST (k);
                        CREATE TABLE p1 PARTITION OF p FOR VALUES IN (1); INSERT INTO p VALUES (0, 1)""")
                .onSource("INSERT INTO p SELECT g, 1, repeat('p', 100) FROM generate_series(1, 1500) g")
                .tables("p");
    }

    @Test
    void aPartitionThatIsAddedDuringTheLoadStays() {
        Migration migration = partitioned(Role.OWNER);
        Summary summary =
                migration.runDisturbed(2, () -> migration.onTarget("CREATE TABLE p2 PARTITION OF p FOR VALUES IN (2)"));
        assertThat(summary.differences()).singleElement().asString().contains("public.p2", "only the target");
        assertThat(migration.target.rows("p")).isEqualTo(migration.source.rows("p"));
    }

    @Test
    void aPlaceInAPublicationThatIsGivenDuringTheLoadStays() {
        Migration migration = partitioned(Role.OWNER).onTarget("CREATE PUBLICATION news");
        migration.runDisturbed(2, () -> migration.onTarget("ALTER PUBLICATION news ADD TABLE p1"));
        assertThat(migration.target.texts("SELECT tablename FROM pg_publication_tables"))
                .containsExactly("p1");
        assertThat(migration.target.rows("p")).isEqualTo(migration.source.rows("p"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE VIEW v AS SELECT count(*) = 1 AS right FROM u JOIN o USING (mail)",
                "CREATE MATERIALIZED VIEW v AS SELECT count(*) = 1 AS right FROM u JOIN o USING (mail)",
                "ALTER TABLE u ADD same bool GENERATED ALWAYS AS (mail IS NOT DISTINCT FROM 'BOB') STORED; CREATE VIEW v AS SELECT same FROM u",
                "ALTER TABLE u ADD path ltree CHECK (path IS DISTINCT FROM 'a'); CREATE VIEW v AS SELECT true FROM u"
            })
    void anOperatorThatADefinitionDoesNotNameStaysTheSame(String definition) {
        Migration migration =
                new Migration().mode(Mode.OVERWRITE).both("""
                        CREATE EXTENSION citext; CREATE EXTENSION ltree; CREATE TABLE u (mail citext); CREATE TABLE o (mail citext);
                        INSERT INTO u VALUES ('Bob'); INSERT INTO o VALUES ('bob');""" + definition).onSource("INSERT INTO o VALUES ('other')");
        migration.runAndCompare("u", "o");
        assertThat(migration.target.rows("v")).containsExactly("(t)");
    }

    @Test
    void aValueThatNamesATableStillNamesIt() {
        Migration migration = partitioned(Role.OWNER)
                .tables()
                .both("CREATE TABLE watched (name regclass PRIMARY KEY, n int); INSERT INTO watched VALUES ('p1', 1)")
                .onSource("UPDATE watched SET n = 2");
        assertThat(migration.verification().differences())
                .anyMatch(line -> line.contains("changed: name = 'public.p1'"));
        migration.runAndCompareDumps();
        migration
                .mode(Mode.MIRROR)
                .onSource(
                        "CREATE TABLE added (id int); INSERT INTO watched VALUES ('added'); DROP TABLE p; DELETE FROM watched WHERE n = 2");
        migration.runAndCompareDumps();
    }

    @Test
    void aSnapshotFromBeforeTheLoadNeverFindsTheTableEmpty() {
        Migration migration = partitioned(Role.OWNER);
        Background overwrite;
        try (Session reader = migration.target.as(Cluster.USER).open()) {
            reader.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");
            overwrite = new Background(() -> migration.runAndCompare("p"))
                    .until(migration.target, "wait_event = 'PgSleep'");
            assertThat(reader.number("SELECT count(*) FROM p")).isEqualTo(1);
        }
        overwrite.join();
    }

    @Test
    void neitherDefaultPrivilegesNorTheRightToReadEverythingOpenTheCopies() {
        TestServer.target().role("analyst", "");
        Migration migration = partitioned(Role.OWNER).onTarget("""
                ALTER DEFAULT PRIVILEGES GRANT ALL ON TABLES TO analyst; ALTER DEFAULT PRIVILEGES GRANT ALL ON SCHEMAS TO analyst;
                ALTER TABLE p1 ENABLE ROW LEVEL SECURITY""");
        migration.dieAfterPieces(2);
        assertThat(migration.target.texts("""
                SELECT relname FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace
                WHERE nspname ~ '^bench_' AND relkind IN ('r', 'p')
                  AND has_schema_privilege('analyst', n.oid, 'USAGE') AND has_table_privilege('analyst', pg_class.oid, 'SELECT')""")).containsExactlyInAnyOrder("job", "claim");
        assertThat(migration.target.texts("SELECT relrowsecurity FROM pg_class WHERE relname = 'p1'"))
                .containsExactly("t", "t");
        migration.target = migration.target.as("analyst");
        migration.isRefused("The role plain_owner left this work unfinished");
    }
}
