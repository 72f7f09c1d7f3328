package etlbench.job.sql;

import static etlbench.job.sql.JobText.conn;
import static etlbench.job.sql.JobText.end;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import etlbench.files.Folders;
import etlbench.testing.Bench;
import etlbench.testing.TestDatabase;
import etlbench.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqlJobIT {
    private final TestDatabase source = TestServer.source().database();
    private final TestDatabase target = TestServer.target().database();

    @TempDir
    Path folder;

    @Test
    void theExampleCopiesOnlyWhatIsNew() throws IOException {
        source.execute(
                "CREATE TABLE orders AS SELECT g id, now() placed_at, (g / 7.0)::numeric(12,2) total FROM generate_series(1, 120000) g");
        Files.writeString(
                folder.resolve("orders.conf"),
                Files.readString(Path.of("examples/orders.conf"))
                        .replace(
                                "5434; dbnm = \"postgres",
                                source.endpoint().port() + "; dbnm = \""
                                        + source.endpoint().database())
                        .replace(
                                "5433; dbnm = \"target",
                                target.endpoint().port() + "; dbnm = \""
                                        + target.endpoint().database()));
        Bench bench = new Bench(folder).with("PGPASSWORD", TestServer.PASSWORD);

        Bench.Result first = bench.run("job", "orders.conf").exits(0);
        assertThat(first.out()).startsWith("Moved 120,000 rows");
        assertThat(first.err()).containsOnlyOnce("Sent: ").contains("Sent: 100,000 rows");
        assertThat(target.texts("SELECT count(*) FROM orders_archive GROUP BY xmin::text ORDER BY min(id)"))
                .containsExactly("50000", "50000", "20000");

        source.execute("INSERT INTO orders VALUES (120001, NULL, 1)");
        assertThat(bench.run("job", "orders.conf").exits(0).out()).startsWith("Moved 1 row ");
        assertThat(target.rows("orders_archive")).isEqualTo(source.rows("orders"));
    }

    @Test
    void stepsRunInTheDocumentedOrder() {
        source.execute(
                "CREATE TABLE log (n serial, step text); CREATE FUNCTION note(text) RETURNS int LANGUAGE sql AS 'INSERT INTO log (step) VALUES ($1) RETURNING n'");
        JobText.run(JobText.write(
                folder,
                "",
                end(
                        conn(source),
                        "SELECT 'after key ' || $1",
                        "pre: (\"SELECT note('s1')\", \"VACUUM log\"); post: (\"SELECT note('s2')\");"),
                end(
                        conn(source),
                        "insert into log(step) values",
                        "pre: (\"SELECT note('d1')\"); key = \"SELECT note('key')\"; post: (\"SELECT note('d2')\");")));
        assertThat(source.texts("SELECT step FROM log ORDER BY n"))
                .containsExactly("d1", "s1", "key", "after key 3", "d2", "s2");
    }

    @Test
    void aFailedStatementIsNamedAndEndsTheJob() {
        target.execute("CREATE TABLE t (id int)");
        JobText.write(
                folder,
                "",
                end(conn(source), "SELECT 1", "pre: (\"SELECT 1\", \"ANALYZE missing\");"),
                end(conn(target), "INSERT INTO t VALUES", ""));
        assertThat(new Bench(folder).run("job", "job.conf").exits(1).err())
                .contains("job.conf line 2: source.pre[2] failed", "ANALYZE missing", "does not exist");
        assertThat(target.rows("t")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"1 / (g - 90000), source.data failed: division by zero", "g - 90000, destination.data failed: new row"})
    void aFailedTransferKeepsNothingAndRunsNoPostStep(String value, String message) {
        target.execute("CREATE TABLE t (id int CHECK (id <> 7))");
        source.execute("CREATE TABLE t (id int)");
        String post = "post: (\"INSERT INTO t VALUES (1)\");";
        Path job = JobText.write(
                folder,
                "commit = 0;",
                end(conn(source), "SELECT " + value + " FROM generate_series(1, 100000) g", post),
                end(conn(target), "INSERT INTO t VALUES", post));
        assertThatThrownBy(() -> JobText.run(job)).hasMessageContaining(message);
        assertThat(target.rows("t")).isEmpty();
        assertThat(source.rows("t")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"t", "through_view"})
    void valuesAreCastAsAnInsertCastsThem(String into) {
        target.execute("""
                CREATE TYPE hue AS ENUM ('red');
                CREATE TABLE t (a int, b float8, c real, d date, e text, f hue, g numeric(5,1), h bytea, i int[], untouched int DEFAULT 9);
                CREATE VIEW through_view AS SELECT * FROM t""");
        move(
                "SELECT 1.5, 7::bigint, 7, timestamp '2024-02-03 04:05', E'a\\tb\\\\N\\n''é', 'red'::text, 1.26::float8, '\\x00ff'::bytea, '{1,NULL}'::int8[];  -- it's done",
                "INSERT INTO " + into + " VALUES");
        assertThat(target.text("SELECT concat_ws('|', a, b, c, d, e, f, g, h, i, untouched) FROM t"))
                .isEqualTo("2|7|7|2024-02-03|a\tb\\N\n'é|red|1.3|\\x00ff|{1,NULL}|9");
    }

    @Test
    void aDateIsReadInTheOrderThatTheDatabaseSets() {
        source.execute("ALTER DATABASE " + source.endpoint().database() + " SET DateStyle = 'SQL, DMY'");
        target.execute("CREATE TABLE t (a date, b date); ALTER DATABASE "
                + target.endpoint().database() + " SET DateStyle = German");
        move("SELECT '03/04/2024'::date, '05.06.2024'::text", "INSERT INTO t VALUES");
        assertThat(target.rows("t")).containsExactly("(2024-04-03,2024-06-05)");
    }

    @Test
    void aValueThatIsTooLongIsNotCutShort() {
        target.execute("CREATE TABLE \"My T\" (id int, \"Code\" varchar(3))");
        assertThatThrownBy(() -> move("SELECT 'abcd'::text", "INSERT INTO public.\"My T\"(\"Code\") VALUES"))
                .hasMessageContaining("too long");
        assertThatThrownBy(() -> move("SELECT 1, 2, 3", "INSERT INTO \"My T\" VALUES"))
                .hasMessageContaining("has 3 columns");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE RULE divert AS ON INSERT TO front DO INSTEAD INSERT INTO t VALUES (NEW.id)",
                "CREATE FUNCTION divert() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO t VALUES (NEW.id); RETURN NULL; END';"
                        + "CREATE TRIGGER divert BEFORE INSERT ON front FOR EACH ROW EXECUTE FUNCTION divert()"
            })
    void rulesAndTriggersDivertRows(String diversion) {
        target.execute("CREATE TABLE front (id int); CREATE TABLE t (id int);" + diversion);
        move("SELECT generate_series(1, 2500)", "INSERT INTO front VALUES");
        assertThat(target.text("SELECT count(DISTINCT id) || ' ' || count(*) FROM t"))
                .isEqualTo("2500 2500");
        assertThat(target.rows("front")).isEmpty();
    }

    @Test
    void theKeyIsAValueAndOnlyCodeIsAParameter() {
        target.execute("CREATE TABLE t (a text, b text, c text)");
        JobText.run(JobText.write(
                folder,
                "",
                end(conn(source), "SELECT $1 /* $1 ' */, '$1' AS \"$1\", $x$ $1;$x$", ""),
                end(conn(target), "INSERT INTO t VALUES", "key = " + JobText.quoted("SELECT $$'); --\\$$") + ";")));
        assertThat(target.text("SELECT concat_ws('|', a, b, c) FROM t")).isEqualTo("'); --\\|$1| $1;");
    }

    @Test
    void aTransactionThatThePreStepsOpenHoldsTheTransfer() {
        target.execute("CREATE TABLE t (id int CHECK (id < 5)); INSERT INTO t VALUES (0)");
        String destination = end(conn(target), "INSERT INTO t VALUES", "pre: (\"BEGIN\", \"DELETE FROM t\");");
        assertThatThrownBy(() -> JobText.run(JobText.write(
                        folder, "commit = 1;", end(conn(source), "SELECT generate_series(1, 5)", ""), destination)))
                .hasMessageContaining("check constraint");
        assertThat(target.rows("t")).containsExactly("(0)");
        JobText.run(JobText.write(folder, "", end(conn(source), "SELECT 1", ""), destination));
        assertThat(target.rows("t")).containsExactly("(1)");
    }

    @Test
    void mistakesInTheFileAreRefusedWithTheirLine() {
        Folders.replace(folder.resolve("job.conf"), "commit = 1;\nsource: {\n  data = SELECT;\n};\n");
        new Bench(folder).run("job", "job.conf").isRefusal("job.conf line 3: syntax error");
        Path misspelt = JobText.write(
                folder, "", end(conn(source), "SELECT 1", "psot: ();"), end(conn(target), "INSERT INTO t", ""));
        assertThatThrownBy(() -> JobText.run(misspelt)).hasMessageContaining("line 2: source.psot is not a setting");
    }

    private void move(String query, String insert) {
        JobText.run(JobText.write(folder, "", end(conn(source), query, ""), end(conn(target), insert, "")));
    }
}
