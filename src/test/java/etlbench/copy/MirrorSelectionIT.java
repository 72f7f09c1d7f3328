package etlbench.copy;

import static org.assertj.core.api.Assertions.assertThat;

import etlbench.copy.CopyRequest.Mode;
import etlbench.postgres.Session;
import etlbench.testing.Assume;
import etlbench.verify.Selection;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What {@code --mirror} leaves to the target, because it lies outside the selection. */
class MirrorSelectionIT {
    private static final String PARTITIONS = """
            CREATE SCHEMA app; CREATE SCHEMA archive;
            CREATE TABLE app.log (day int PRIMARY KEY, line text CHECK (line <> '')) PARTITION BY RANGE (day);
            CREATE TABLE app.log_1 PARTITION OF app.log FOR VALUES FROM (0) TO (10);
            CREATE TABLE archive.log_0 PARTITION OF app.log FOR VALUES FROM (-10) TO (0);
            INSERT INTO app.log VALUES (1, 'new'), (-1, 'old');
            """;

    private final Migration migration = new Migration().mode(Mode.MIRROR);

    @BeforeEach
    void needsDumpPrograms() {
        Assume.dumpPrograms();
    }

    private void selectSchema(String name) {
        migration.selection =
                new Selection(List.of(), List.of(name), List.of(), List.of(), Optional.empty(), Optional.empty());
    }

    @ParameterizedTest
    @EnumSource(names = {"MIRROR", "MIRROR_SYNC"})
    void aPartitionThatLeftTheSelectionIsDetachedWithItsRows(Mode mode) {
        selectSchema("app");
        migration
                .both(
                        PARTITIONS
                                + "CREATE TABLE app.remark (day int REFERENCES app.log); INSERT INTO app.remark VALUES (1), (-1)")
                .onSource("DELETE FROM app.remark WHERE day < 0; ALTER TABLE app.log DETACH PARTITION archive.log_0");
        assertThat(migration.verification().differences())
                .anyMatch(line -> line.startsWith("archive.log_0: the parent: the source has none"));
        migration.mode(mode.syncs() ? Mode.SYNC : Mode.OVERWRITE).isRefused("archive.log_0 is outside the selection");

        assertThat(Mirrors.run(migration.mode(mode)).removals()).isEmpty();
        Dumps.assertSame(migration.dump(), Dumps.of(migration.source));
    }

    @Test
    void formerChildrenAndSequencesOutliveTheirTables() {
        migration.tables("app.log", "base");
        migration
                .both(
                        PARTITIONS
                                + "CREATE TABLE base (n int CHECK (n > 0)); CREATE TABLE kid () INHERITS (base); INSERT INTO kid VALUES (1)")
                .onSource("""
                        ALTER TABLE app.log DETACH PARTITION archive.log_0; ALTER TABLE app.log ALTER line TYPE varchar(9);
                        ALTER TABLE kid NO INHERIT base; ALTER TABLE base ALTER n TYPE bigint""")
                .onSource("CREATE SEQUENCE ticket")
                .onTarget("CREATE TABLE own_kid () INHERITS (base); CREATE SEQUENCE ticket START 7 OWNED BY base.n");
        assertThat(Mirrors.run(migration).removals()).containsExactly("the table public.own_kid");
        assertThat(migration.target.rows("archive.log_0")).containsExactly("(-1,old)");
        assertThat(migration.target.rows("kid")).containsExactly("(1)");
        assertThat(migration.target.number("SELECT nextval('ticket')")).isEqualTo(7);
    }

    @Test
    void aSchemaDoesNotTakeInAnInheritanceChildFromAnother() {
        selectSchema("app");
        migration
                .both("CREATE SCHEMA app; CREATE TABLE app.base (n int); INSERT INTO app.base VALUES (1)")
                .onTarget("CREATE TABLE kid () INHERITS (app.base); INSERT INTO kid VALUES (5)")
                .onSource("UPDATE app.base SET n = 2");
        assertThat(Mirrors.run(migration).removals()).isEmpty();
        assertThat(migration.target.rows("app.base")).containsExactly("(2)", "(5)");

        migration.onSource("DROP TABLE app.base").isRefused("the table public.kid rests on it");
    }

    @Test
    void whatOnlyTheTargetHasCanBeExcludedAndKeepsWhatItNeeds() {
        migration.both(PARTITIONS).onTarget("""
                CREATE SCHEMA local; CREATE SCHEMA tools; CREATE TYPE tools.mood AS ENUM ('glad');
                CREATE FUNCTION one() RETURNS int LANGUAGE sql AS 'SELECT 1';
                CREATE FUNCTION two() RETURNS int LANGUAGE sql AS 'SELECT public.one() + 1';
                CREATE TABLE local.t (id serial, mood tools.mood, n int DEFAULT two()); CREATE TABLE mine (); CREATE TABLE other ();
                CREATE TABLE app.log_9 PARTITION OF app.log FOR VALUES FROM (90) TO (99); INSERT INTO app.log VALUES (95, 'mine');
                CREATE FUNCTION pass() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NEW; END';
                CREATE TRIGGER pass AFTER INSERT ON app.log FOR EACH ROW EXECUTE FUNCTION pass()""");
        migration.excluding(List.of("mien"), List.of()).isRefused("mien matches no table of the source or the target");

        migration.excluding(List.of("mine", "local.*", "log_9"), List.of());
        assertThat(Mirrors.run(migration).removals())
                .containsExactly("the function public.pass()", "the table public.other", "the trigger pass on app.log");
        assertThat(migration.target.rows("app.log_9")).containsExactly("(95,mine)");
        migration.onTarget("SELECT FROM mine; INSERT INTO local.t (mood) VALUES ('glad')");
    }

    @Test
    @Timeout(60)
    void itDoesNotWaitForTheUsersOfAnExcludedTable() {
        migration.excluding(List.of("mine"), List.of()).onTarget("CREATE TABLE mine (); CREATE TABLE other ()");
        try (Session reader = migration.target.open()) {
            reader.execute("BEGIN; SELECT FROM public.mine");
            assertThat(Mirrors.run(migration).removals()).containsExactly("the table public.other");
        }
    }

    @Test
    void aTableThatGoesAsAWholeCannotLeaveAPartitionOut() {
        migration
                .excluding(List.of("odd"), List.of())
                .both("""
                        CREATE TYPE mood AS ENUM ('glad', 'sad'); CREATE TABLE t (mood mood) PARTITION BY HASH (mood);
                        CREATE TABLE even PARTITION OF t FOR VALUES WITH (MODULUS 2, REMAINDER 0);
                        CREATE TABLE odd PARTITION OF t FOR VALUES WITH (MODULUS 2, REMAINDER 1);
                        INSERT INTO t VALUES ('glad'), ('sad')""")
                .isRefused("public.t is hash-partitioned on an enum", "public.odd");
    }

    @Test
    void eachDatabaseKeepsItsOwnLoadHistory() {
        migration.onSource("""
                        CREATE TABLE loaded AS SELECT 1 AS n;
                        CREATE TABLE bench_load_history (relation regclass); INSERT INTO bench_load_history VALUES ('loaded')""").onTarget("""
                        CREATE TABLE bench_load_history (id serial, file text); INSERT INTO bench_load_history (file) VALUES ('mine');
                        CREATE SCHEMA feed; CREATE TABLE feed.bench_load_history (id serial); SELECT lo_create(4711)""");
        assertThat(Mirrors.run(migration).removals()).isEmpty();
        assertThat(migration.target.rows("bench_load_history")).containsExactly("(1,mine)");
        migration.onTarget("INSERT INTO feed.bench_load_history DEFAULT VALUES");
    }

    @Test
    void thePlanNamesChangedDefinitionsAndWhoElseUsesThem() {
        migration.excluding(List.of("other"), List.of()).both("""
                        CREATE FUNCTION pass() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NEW; END';
                        CREATE TABLE t (n int); CREATE INDEX old ON t (n); CREATE TABLE other ();
                        CREATE TRIGGER pass AFTER INSERT ON other EXECUTE FUNCTION pass()""").onSource("""
                        CREATE OR REPLACE FUNCTION pass() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
                        ALTER TABLE t ADD m int DEFAULT 1; DROP INDEX old; CREATE VIEW fresh AS SELECT 1""");
        assertThat(Mirrors.run(migration).redefinitions())
                .containsExactly(
                        "the function public.pass() (the definition), which is also used outside the selection, by the table public.other",
                        "the table public.t (the column m, the default of the column m)");
    }

    @Test
    void aFunctionThatTablesOutsideTheSelectionRelyOnIsNamed() {
        selectSchema("app");
        migration
                .both("""
                        CREATE SCHEMA app; CREATE FUNCTION app.next(int) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT $1 + 1';
                        CREATE TABLE stored (n int, m int GENERATED ALWAYS AS (app.next(n)) STORED);
                        CREATE TABLE indexed (n int); CREATE INDEX by_next ON indexed (app.next(n))""")
                .onSource(
                        "CREATE OR REPLACE FUNCTION app.next(int) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT $1 + 2'")
                .onTarget("""
                        CREATE FUNCTION app.helper() RETURNS int LANGUAGE sql AS 'SELECT 1';
                        CREATE FUNCTION caller() RETURNS int LANGUAGE plpgsql AS 'BEGIN RETURN app.helper(); END'""");
        migration.isRefused(
                "changed the function app.next(integer). On the target, the table public.stored holds its results",
                "the index public.by_next holds its results",
                "not have the function app.helper(), but on the target the function public.caller() calls it");
    }
}
