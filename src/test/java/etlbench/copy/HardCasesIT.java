package etlbench.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import etlbench.postgres.Table;
import etlbench.testing.Assume;
import etlbench.testing.TestDatabase;
import etlbench.testing.TestServer;
import etlbench.verify.TablePair;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Tables that other tools have got wrong. */
class HardCasesIT {
    private static final String HASH_PARTITIONS = """
            CREATE TABLE t (id int) PARTITION BY HASH (id);
            CREATE TABLE a PARTITION OF t FOR VALUES WITH (MODULUS 2, REMAINDER 0);
            CREATE TABLE b PARTITION OF t FOR VALUES WITH (MODULUS 2, REMAINDER 1)""";

    private final Migration migration = new Migration();

    static Stream<Arguments> tables() {
        return Stream.of(
                Arguments.of(
                        "a key with NULLs",
                        "CREATE TABLE t (k int UNIQUE, v int)",
                        "INSERT INTO t SELECT CASE WHEN g % 10 <> 0 THEN g END, g FROM generate_series(1, 1000) g"),
                Arguments.of(
                        "a key that repeats",
                        "CREATE TABLE t (k int NOT NULL, v int)",
                        "INSERT INTO t SELECT g / 400, g FROM generate_series(1, 1000) g"),
                Arguments.of(
                        "stale statistics",
                        "CREATE TABLE t (id int) WITH (autovacuum_enabled = false)",
                        "INSERT INTO t VALUES (0); ANALYZE t; INSERT INTO t SELECT generate_series(1, 50000)"),
                Arguments.of(
                        "no statistics",
                        "CREATE TABLE t (id int) WITH (autovacuum_enabled = false)",
                        "INSERT INTO t SELECT generate_series(0, 50000)"),
                Arguments.of("partitions", HASH_PARTITIONS, "INSERT INTO t SELECT generate_series(1, 5000); ANALYZE t"),
                Arguments.of(
                        "a generated column",
                        "CREATE TABLE t (a int, twice int GENERATED ALWAYS AS (a * 2) STORED)",
                        "INSERT INTO t VALUES (21)"),
                Arguments.of(
                        "only generated columns",
                        "CREATE TABLE t (one int GENERATED ALWAYS AS (1) STORED)",
                        "INSERT INTO t DEFAULT VALUES"),
                Arguments.of("no columns", "CREATE TABLE t ()", "INSERT INTO t SELECT FROM generate_series(1, 1000)"),
                Arguments.of(
                        "users' types",
                        """
                        CREATE TYPE hue AS ENUM ('r', 'g'); CREATE DOMAIN positive AS int CHECK (VALUE > 0); CREATE TYPE pair AS (h hue, n positive);
                        CREATE TABLE t (a hue[], b positive[], c pair, d pair[], e int[], f aclitem, g xml)""",
                        "INSERT INTO t VALUES ('{r,NULL}', '{1}', '(g,2)', '{\"(r,3)\"}', '[0:1][5:5]={{1},{2}}', 'postgres=r/postgres', NULL)"),
                Arguments.of(
                        "names of objects as values",
                        "CREATE TABLE t (r regclass, many regclass[])",
                        "INSERT INTO t VALUES ('t', '{t,pg_class}')"),
                Arguments.of(
                        "odd numerics",
                        "CREATE TABLE t (a numeric(8,2), b numeric)",
                        "INSERT INTO t VALUES ('NaN', 'NaN'), (1, 1.500), (2, 0.1234567890123456789012345678901234567890123)"),
                Arguments.of(
                        "odd times",
                        "CREATE TABLE t (t timestamptz PRIMARY KEY, d date)",
                        "INSERT INTO t VALUES ('infinity', '-infinity'), ('0200-01-01 00:00+00 BC', '1582-10-10'), ('20000-06-01 00:00+00', '20000-06-01')"),
                Arguments.of(
                        "heirs",
                        "CREATE TABLE t (id int); CREATE TABLE heir (more int) INHERITS (t)",
                        "INSERT INTO t VALUES (1); INSERT INTO heir VALUES (2, 3)"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("tables")
    void theRowsArriveInATableThatExistsAndInOneThatIsCreated(String shape, String definition, String rows) {
        migration.both(definition).onSource(rows).tables("t").runAndCompare("t");
        Assume.dumpPrograms();
        new Migration(migration.source, TestServer.newest().database())
                .tables("t")
                .runAndCompare("t");
        new Migration(TestServer.oldest().database(), TestServer.oldest().database())
                .both(definition)
                .onSource(rows)
                .tables("t")
                .runAndCompare("t");
    }

    @Test
    void aParentAndItsPartitionsSelectedTogetherAreCopiedOnce() {
        migration
                .both(HASH_PARTITIONS)
                .onSource("INSERT INTO t SELECT generate_series(1, 5000)")
                .tables("a", "t", "b");
        assertThat(migration.runAndCompare("t").rowsSent()).isEqualTo(5000);
    }

    @Test
    void rowsOfEveryLengthArriveAmongMessagesFromTheServer() {
        migration
                .both("CREATE TABLE t (id int, b bytea)")
                .onSource("""
                INSERT INTO t SELECT g, convert_to(repeat(chr(33 + g % 90), g * g * 7 % 300000), 'UTF8') FROM generate_series(0, 300) g;
                CREATE FUNCTION noisy(int) RETURNS bool LANGUAGE plpgsql AS $$BEGIN IF $1 % 7 = 0 THEN RAISE INFO 'a row'; END IF; RETURN true; END$$""")
                .tables("t")
                .where("noisy(id)")
                .runAndCompare("t");
    }

    @Test
    void infiniteNumericsArrive() {
        new Migration(TestServer.newest().database(), TestServer.newest().database())
                .both("CREATE TABLE t (b numeric)")
                .onSource("INSERT INTO t VALUES ('Infinity'), ('-Infinity')")
                .runAndCompare("t");
    }

    @Test
    void aPlainTableFillsAPartitionedOneWhoseIndexStaysValid() {
        migration
                .onSource("CREATE TABLE t (id int); INSERT INTO t SELECT generate_series(1, 2000)")
                .onTarget(
                        "CREATE TABLE t (id int) PARTITION BY RANGE (id); CREATE TABLE low PARTITION OF t FOR VALUES FROM (1) TO (6);"
                                + "CREATE TABLE rest PARTITION OF t DEFAULT; CREATE INDEX ON t (id)")
                .runAndCompare("t");
        assertThat(migration.target.rows("low")).hasSize(5);
        assertThat(migration.target.texts("SELECT indisvalid::text FROM pg_index WHERE indrelid >= 16384"))
                .containsExactly("true", "true", "true");
    }

    @Test
    void aPartitionedTableFillsAPlainOne() {
        migration
                .onSource(HASH_PARTITIONS + "; INSERT INTO t SELECT generate_series(1, 2000)")
                .onTarget("CREATE TABLE t (id int)")
                .runAndCompare("t");
        assertThat(migration.verification().differences())
                .isNotEmpty()
                .noneMatch(line -> line.contains("the rows differ"));
    }

    @Test
    void aColumnThatOnlyTheSourceGeneratesIsSent() {
        migration
                .onSource(
                        "CREATE TABLE t (a int, twice int GENERATED ALWAYS AS (a * 2) STORED); INSERT INTO t VALUES (21)")
                .onTarget("CREATE TABLE t (a int, twice int)")
                .runAndCompare("t");
    }

    @Test
    void aColumnThatOnlyTheTargetGeneratesMustComeOutTheSame() {
        migration
                .onSource("CREATE TABLE t (a int, twice int); INSERT INTO t VALUES (21, 43)")
                .onTarget("CREATE TABLE t (a int, twice int GENERATED ALWAYS AS (a * 2) STORED)");
        migration.isRefused("the expression of its column twice");
        migration.onSource("UPDATE t SET twice = 42").runAndCompare("t");
    }

    @Test
    void columnsAreMatchedByName() {
        migration
                .onSource(
                        "CREATE TABLE t (low int, gone text, high int); INSERT INTO t VALUES (1, 'x', 9); ALTER TABLE t DROP gone")
                .onTarget("CREATE TABLE t (high int, low int, note text DEFAULT 'new')")
                .run();
        assertThat(migration.target.rows("t")).containsExactly("(9,1,new)");
        assertThat(migration.verification().differences()).hasSize(3).allMatch(line -> line.contains("the column"));
    }

    @Test
    void awkwardNamesSurviveAKill() {
        String table = "\"My.Schema\".U&\"a\"\"b\\000Ac\"";
        migration
                .both("CREATE SCHEMA \"My.Schema\"; CREATE TABLE " + table
                        + " (\"order\" int PRIMARY KEY, \"Why?\" text, \"why?\" text, \"100%s {x}\" serial);"
                        + "CREATE INDEX \"Ix One\" ON " + table + " (\"Why?\")")
                .onSource("INSERT INTO " + table + " SELECT g, 'U', 'l' FROM generate_series(1, 9000) g")
                .tables(table);
        migration.dieAfterPieces(3);
        migration
                .onSource("UPDATE " + table + " SET \"Why?\" = 'V' WHERE \"order\" = 1")
                .runAndCompare(table);
        assertThat(migration.verification().differences()).isEmpty();
    }

    @Test
    void sequencesGoOnWhereTheSourcesAre() {
        migration
                .both(
                        "CREATE TABLE t (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, s serial, v int); CREATE TABLE unused (id serial); CREATE SEQUENCE down INCREMENT -1")
                .onSource(
                        "INSERT INTO t (v) SELECT generate_series(1, 10); DELETE FROM t WHERE id > 7; SELECT setval('down', -5, false)")
                .onTarget("ALTER SEQUENCE t_s_seq RENAME TO other_name")
                .runAndCompare("t");
        assertThat(migration.target.text("INSERT INTO t (v) VALUES (0) RETURNING id || ' ' || s"))
                .isEqualTo("11 11");
        assertThat(migration.target.text("INSERT INTO unused DEFAULT VALUES RETURNING id"))
                .isEqualTo("1");
        assertThat(migration.target.number("SELECT nextval('down')")).isEqualTo(-5);
    }

    @Test
    void typesThatDifferGoAsTextIfTheValuesSurviveAndAreRefusedIfNot() {
        migration
                .onSource("CREATE TABLE t (a real, b bigint, c int); INSERT INTO t VALUES (1.5, 7, 7)")
                .onTarget("CREATE TABLE t (a float8, b float8, c real)")
                .runAndCompare("t");
        migration
                .onTarget("TRUNCATE t")
                .onSource("INSERT INTO t VALUES (0, 0, 16777217)")
                .isRefused("t.\"c\" is real", "integer");
    }

    @Test
    void bytesThatAreNoTextArriveOrTheTableIsNamed() {
        String raw = "TEMPLATE template0 ENCODING 'SQL_ASCII'";
        TestDatabase source = TestServer.source()
                .databaseWith(raw)
                .execute("CREATE TABLE t AS SELECT convert_from('\\x636166e9', 'SQL_ASCII') AS word");
        Migration same =
                new Migration(source, TestServer.target().databaseWith(raw)).onTarget("CREATE TABLE t (word text)");
        same.run();
        assertThat(same.target.text("SELECT convert_to(word, 'SQL_ASCII') FROM t"))
                .isEqualTo("\\x636166e9");
        assertThatThrownBy(new Migration(source, migration.target).onTarget("CREATE TABLE t (word text)")::run)
                .hasMessageContainingAll("public.t", "invalid byte sequence");
    }

    @Test
    void aHugeValueArrivesAndToastIsSplit() {
        migration
                .both("CREATE TABLE t (b bytea)")
                .onSource("INSERT INTO t VALUES (convert_to(repeat('z', 100000000), 'UTF8'))")
                .run();
        assertThat(migration.target.number(
                        "SELECT length(b) FROM t WHERE b = convert_to(repeat('z', 100000000), 'UTF8')"))
                .isEqualTo(100_000_000);

        migration.onSource(
                "CREATE TABLE toasted (b text); ALTER TABLE toasted ALTER b SET STORAGE EXTERNAL; INSERT INTO toasted SELECT repeat('x', 9000) FROM generate_series(1, 1000)");
        Table table = migration.source.table("toasted");
        Route route = Route.of(TablePair.of(table, table), false);
        assertThat(PageRange.remaining(route, table.heaps().get(0), List.of(), 1 << 20, RangeReader.SQL))
                .hasSizeGreaterThan(4);
    }

    @Test
    void rowLevelSecurityIsARefusalNeverFewerRows() {
        String mover = TestServer.source().role("mover", "");
        migration
                .both("CREATE TABLE t (id int)")
                .onSource("INSERT INTO t SELECT generate_series(1, 10); GRANT SELECT ON t TO mover;"
                        + "ALTER TABLE t ENABLE ROW LEVEL SECURITY; CREATE POLICY few ON t USING (id <= 3)");
        migration.source = migration.source.as(mover);
        migration.isRefused("Row-level security", "public.t");
        assertThatThrownBy(migration::verification).hasMessageContaining("Row-level security");
    }

    @ParameterizedTest
    @CsvSource({"ENABLE,O", "ENABLE ALWAYS,A", "ENABLE REPLICA,R", "DISABLE,D"})
    void triggersDoNotFireAndComeBackAsTheyWere(String state, String code) {
        migration
                .both("CREATE TABLE t (id int, n int)")
                .onSource("INSERT INTO t VALUES (1, 5), (2, 5)")
                .onTarget("""
                CREATE FUNCTION bump() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN IF NEW.id = 2 THEN RETURN NULL; END IF; NEW.n := NEW.n + 1; RETURN NEW; END$$;
                CREATE TRIGGER bump BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION bump(); ALTER TABLE t %s TRIGGER bump""".formatted(state))
                .runAndCompare("t");
        assertThat(migration.target.text("SELECT tgenabled FROM pg_trigger WHERE tgname = 'bump'"))
                .isEqualTo(code);
    }

    @Test
    void aCycleOfKeysLoadsAndABystanderIsNeverEmptied() {
        migration
                .both(
                        "CREATE TABLE a (id int PRIMARY KEY, b int); CREATE TABLE b (id int PRIMARY KEY, a int REFERENCES a); ALTER TABLE a ADD FOREIGN KEY (b) REFERENCES b")
                .onSource("INSERT INTO a VALUES (1, NULL); INSERT INTO b VALUES (1, 1); UPDATE a SET b = 1")
                .tables("a", "b")
                .runAndCompare("a", "b");
        assertThat(migration.target.texts("SELECT convalidated::text FROM pg_constraint WHERE contype = 'f'"))
                .containsExactly("true", "true");

        migration
                .onTarget(
                        "CREATE TABLE bystander (a int REFERENCES a ON DELETE CASCADE); INSERT INTO bystander VALUES (1)")
                .onSource("UPDATE a SET b = NULL");
        migration.mode(CopyRequest.Mode.OVERWRITE).runAndCompare("a", "b");
        migration.onSource("TRUNCATE a, b").isRefused("public.bystander", "(a)=(1)");
        migration.mode(CopyRequest.Mode.SYNC).isRefused("public.bystander", "(a)=(1)");
        assertThat(migration.target.rows("bystander")).hasSize(1);
    }
}
