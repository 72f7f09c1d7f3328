package etlbench.harness;

import static org.assertj.core.api.Assertions.assertThat;

import etlbench.files.Folders;
import etlbench.method.builtin.PgDumpRestore;
import etlbench.testing.Assume;
import etlbench.testing.Bench;
import etlbench.testing.Samples;
import etlbench.testing.TestDatabase;
import etlbench.testing.TestServer;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The methods that ship with bench, on tables of many shapes. */
class MethodsIT {
    private static final String JAVA_METHODS = "copy_binary,copy_chunked,copy_parallel,jdbc_batch,multi_insert";
    private static final String ALL = JAVA_METHODS + ",pg_dump_restore,psql_pipe";

    @TempDir
    Path folder;

    private void passes(TestDatabase source, TestDatabase target, String methods, String... arguments) {
        Bench bench = new Bench(folder).between(source, target);
        bench.run(Stream.concat(Stream.of("test-all", "--runs", "1", "--only", methods), Stream.of(arguments))
                        .toArray(String[]::new))
                .exits(0);
        assertThat(bench.statuses())
                .containsOnlyKeys(methods.split(","))
                .allSatisfy((method, status) -> assertThat(status).isEqualTo("PASS"));
    }

    private void allPass(TestDatabase source, TestDatabase target, String... tables) {
        Assume.programs("psql");
        Assume.dumpPrograms();
        passes(
                source,
                target,
                ALL,
                Stream.of(tables).flatMap(table -> Stream.of("--table", table)).toArray(String[]::new));
    }

    @Test
    void thePageReaderIsRefusedUntilTheSourceHasItsExtensionAndThenRunsOverADelayedLink() {
        TestDatabase source = TestServer.source()
                .database()
                .execute("CREATE TABLE plain AS SELECT generate_series(1, 1000) AS id")
                .execute("VACUUM plain");
        Bench.Result refused = new Bench(folder)
                .between(source, TestServer.target().admin())
                .run("test-etl", "--etl", "copy_pages", "--table", "plain")
                .exits(2);
        assertThat(refused.err()).contains("CREATE EXTENSION pageinspect");

        passes(
                source.execute("CREATE EXTENSION pageinspect"),
                TestServer.target().admin(),
                "copy_pages",
                "--table",
                "plain",
                "--delay",
                "5");

        assertThat(folder.resolve("benchmark_report.csv")).content().contains("copy_pages,plain over 5 ms,");
    }

    @Test
    void edgeValuesArriveUnchangedFromTheOldestServerInTheNewest() {
        TestDatabase source = TestServer.oldest().database();
        new Bench(folder)
                .with("SOURCEDB", source.endpoint().url())
                .run("seed-data", "--dataset", "types")
                .exits(0);
        passes(source, TestServer.newest().admin(), JAVA_METHODS, "--dataset", "types");
    }

    @Test
    void aReadOnlyRoleCanBenchmarkAwkwardTablesWithAllTheyNeed() {
        String reader = TestServer.source().role("reader", "");
        TestDatabase source = TestServer.source().database().execute("""
                CREATE SCHEMA "My.Schema"; CREATE SCHEMA types; CREATE EXTENSION hstore; CREATE TABLE secret (id int PRIMARY KEY);
                CREATE TYPE types.hue AS ENUM ('r', 'g'); CREATE TYPE types.pair AS (h types.hue, n int);
                CREATE FUNCTION inner_check(int) RETURNS bool LANGUAGE sql AS 'SELECT $1 > 0';
                CREATE FUNCTION outer_check(int) RETURNS bool LANGUAGE plpgsql AS 'BEGIN RETURN public.inner_check($1); END';
                CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''fired''; END';
                CREATE TABLE "My.Schema".U&"a""b\\000Ac" (
                    "order" int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, gone int, "Why?" types.hue[], pair types.pair, tags hstore,
                    n serial CHECK (outer_check(n)), twice int GENERATED ALWAYS AS (n * 2) STORED, parent int REFERENCES secret);
                ALTER TABLE "My.Schema".U&"a""b\\000Ac" DROP gone;
                INSERT INTO "My.Schema".U&"a""b\\000Ac" ("Why?", pair, tags) VALUES ('{r,NULL}', '(,)', 'a=>1'), (NULL, NULL, NULL);
                CREATE TRIGGER refuse BEFORE INSERT ON "My.Schema".U&"a""b\\000Ac" FOR EACH ROW EXECUTE FUNCTION refuse();
                CREATE TABLE "Parted" (id int PRIMARY KEY, one int GENERATED ALWAYS AS (1) STORED) PARTITION BY RANGE (id);
                CREATE TABLE low PARTITION OF "Parted" FOR VALUES FROM (0) TO (5); CREATE TABLE high PARTITION OF "Parted" DEFAULT;
                INSERT INTO "Parted" SELECT generate_series(1, 9);
                CREATE TABLE nothing (); INSERT INTO nothing DEFAULT VALUES; CREATE TABLE empty (id int);
                CREATE FUNCTION is_known(int) RETURNS bool LANGUAGE plpgsql AS 'BEGIN RETURN $1 NOT IN (TABLE public.secret); END';
                CREATE TABLE checked (id int CHECK (is_known(id))); INSERT INTO checked VALUES (-1);
                ALTER TABLE checked ADD CHECK (id > 0) NOT VALID; GRANT SELECT ON checked TO reader;
                GRANT USAGE ON SCHEMA "My.Schema", types TO reader;
                GRANT SELECT ON ALL TABLES IN SCHEMA "My.Schema" TO reader; GRANT SELECT ON "Parted", low, high, nothing, empty TO reader""");
        TestDatabase target = TestServer.target().admin().as(TestServer.target().role("creator", "CREATEDB"));
        Assume.available(
                TestServer.target().cluster().installation().version() >= 13,
                "hstore is trusted only from PostgreSQL 13");
        allPass(source.as(reader), target, "\"My.Schema\".\"a\"\"b\nc\"", "Parted", "nothing", "empty");
        passes(source.as(reader), target, ALL, "--table", "checked");
    }

    @Test
    void pagila() {
        allPass(Samples.named("pagila"), TestServer.target().admin(), "film", "payment", "staff", "rental");
    }

    @Test
    void chinook() {
        allPass(Samples.named("chinook"), TestServer.target().admin(), "track", "invoice", "employee");
    }

    @Test
    void aGeneratedGeometryIsComputedOnTheTarget() {
        Assume.extension("postgis");
        Folders.replace(
                folder.resolve("data/osopenuprn_202601.csv"),
                "UPRN,X_COORDINATE,Y_COORDINATE,LATITUDE,LONGITUDE\n5,1.25,2.50,51.5,-0.125\n");
        TestDatabase source = TestServer.source().database();
        new Bench(folder)
                .with("SOURCEDB", source.endpoint().url())
                .run("seed-data", "--dataset", "geo")
                .exits(0);
        assertThat(source.text("SELECT ST_AsEWKT(wkb) FROM os_open_uprn_geo"))
                .isEqualTo("SRID=4326;POINT(-0.125 51.5)");
        passes(source, TestServer.target().admin(), JAVA_METHODS, "--dataset", "geo");
    }

    @Test
    void aDumpProgramOlderThanTheServerIsNamed() {
        assertThat(new PgDumpRestore().obstacle(999))
                .get()
                .asString()
                .containsAnyOf("older than the source server, 999", "not installed");
    }
}
