package etlbench.copy;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import etlbench.copy.pages.RawPages;
import etlbench.local.Installation;
import etlbench.postgres.Catalog;
import etlbench.postgres.Session;
import etlbench.postgres.Side;
import etlbench.postgres.Table;
import etlbench.postgres.TableName;
import etlbench.progress.Progress;
import etlbench.sink.CopyWriter;
import etlbench.testing.TestDatabase;
import etlbench.testing.TestServer;
import etlbench.verify.TablePair;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code -Dtables=500 -Dseed=7} makes the comparison of the two readers a long run. */
class PageReaderIT {
    private static final String INSPECTION = "CREATE EXTENSION pageinspect;";
    private static final String FILLED =
            "CREATE TABLE t (id int, note text) WITH (autovacuum_enabled = off); INSERT INTO t SELECT g, 'row ' || g FROM generate_series(1, 5000) g";

    @ParameterizedTest(name = "on the newest server: {0}")
    @ValueSource(booleans = {false, true})
    @Timeout(value = 30, unit = TimeUnit.MINUTES)
    void bothReadersGiveTheSameRowsOfATableThatIsWrittenToAndVacuumed(boolean newest) {
        // A transaction in another database would hold back what VACUUM can mark.
        TestServer server =
                TestServer.named("churned " + newest, newest ? Installation::bundled : Installation::preferred);
        TestDatabase source = server.database().execute(INSPECTION + RandomTable.TYPES_NEEDED);
        TestDatabase target = server.database().execute(RandomTable.TYPES_NEEDED);
        Random random = new Random(Long.getLong("seed", 1));
        Gauge gauge = new Gauge(Progress.SILENT, OptionalLong.empty());
        long rows = 0;
        try (Session writer = source.open()) {
            for (int number = 0; number < Integer.getInteger("tables", 25); number++) {
                RandomTable table = new RandomTable(random);
                writer.execute(table.creation());
                for (int change = random.nextInt(6); change > 0; change--) {
                    writer.execute("BEGIN;" + (random.nextBoolean() ? table.alteration() : table.write()) + ";COMMIT");
                }
                writer.execute(random.nextBoolean() ? "VACUUM t" : "VACUUM FREEZE t");
                rows += compare(source, target, writer, table, random, gauge);
            }
        }
        assertThat(gauge.decodedRows()).as("both ways were taken").isBetween(rows / 3, rows - 1);
    }

    private static long compare(
            TestDatabase source, TestDatabase target, Session writer, RandomTable table, Random random, Gauge gauge) {
        try (Session reader = Session.open(source.endpoint(), Side.SOURCE);
                Session copies = target.open()) {
            // This one is under way when the snapshot is taken, and commits after it.
            writer.execute("BEGIN;" + table.write());
            reader.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; LOCK public.t IN ACCESS SHARE MODE;"
                    + Splitter.PLANNER_SETTINGS);
            Table original = Catalog.tablesNamed(reader, List.of("t")).get(0);
            writer.execute("COMMIT");
            String definition = original.columns().stream()
                    .map(column -> column.name() + " " + column.type())
                    .collect(joining(", "));
            copies.execute("DROP TABLE IF EXISTS by_sql, by_pages; CREATE TABLE by_sql (" + definition
                    + "); CREATE TABLE by_pages (LIKE by_sql)");
            PageReader pages = new PageReader(new RawPages(reader, List.of(original)));
            Map.of("by_sql", RangeReader.SQL, "by_pages", pages).entrySet().stream()
                    .sorted(Map.Entry.comparingByKey())
                    .forEach(way -> {
                        Route route = Route.of(TablePair.of(original, target.table(way.getKey())), false);
                        assertThat(way.getValue().obstacle(route)).isEmpty();
                        for (Range range : PageRange.remaining(
                                route, original.heaps().get(0), List.of(), 1 + original.bytes() / 3, way.getValue())) {
                            writer.execute("BEGIN;" + table.write() + ";COMMIT");
                            writer.execute(
                                    random.nextBoolean()
                                            ? "VACUUM (TRUNCATE off) t"
                                            : "VACUUM (FREEZE, TRUNCATE off) t");
                            CopyWriter.write(
                                    copies,
                                    route.destination(),
                                    rows -> gauge.decoded(way.getValue().read(reader, (PageRange) range, rows)),
                                    gauge);
                        }
                    });
            List<String> expected = target.rows("by_sql");
            assertThat(target.rows("by_pages")).as(definition).isEqualTo(expected);
            assertThat(expected).hasSize((int) reader.number("SELECT count(*) FROM public.t"));
            return expected.size();
        }
    }

    @Test
    void theSummarySaysHowManyRowsWentEachWay() {
        Migration migration =
                withPages(new Migration().onSource(INSPECTION + FILLED)).tables("t");
        migration.onSource("VACUUM t").onSource("UPDATE t SET note = 'changed' WHERE id = 1");
        long unsure = migration.source.number(
                "SELECT count(*) FROM t WHERE (ctid::text::point)[0] IN (0, (SELECT (ctid::text::point)[0] FROM t WHERE id = 1))");

        Summary summary =
                migration.onTarget("CREATE TABLE t (id int, note text)").runAndCompare("t");

        assertThat(summary.rowsSent()).isEqualTo(5000);
        assertThat(summary.rowsFromPages()).isEqualTo(5000 - unsure);
    }

    @Test
    void whatCannotBeDecodedGoesThroughSqlWithItsReason() {
        Migration migration = withPages(new Migration().onSource(INSPECTION))
                .both("CREATE TABLE documents (body jsonb); CREATE TABLE parted (a int, b int) PARTITION BY LIST (a)")
                .onSource("""
                        INSERT INTO documents VALUES ('{}'); CREATE TABLE recast AS SELECT 1 AS a;
                        CREATE TABLE swapped (b int, a int); ALTER TABLE parted ATTACH PARTITION swapped DEFAULT; INSERT INTO parted VALUES (1, 2)""")
                .onTarget("CREATE TABLE recast (a bigint); CREATE TABLE other PARTITION OF parted DEFAULT")
                .onSource("VACUUM")
                .tables("documents", "recast", "parted");

        Summary summary = migration.runAndCompare("documents", "recast", "parted");

        assertThat(summary.rowsFromPages()).isZero();
        assertThat(summary.leftToSql())
                .isEqualTo(Map.of(
                        "the type jsonb is not decoded", List.of(new TableName("public", "documents")),
                        "the rows travel as text", List.of(new TableName("public", "recast")),
                        "a partition has its columns in another order", List.of(new TableName("public", "parted"))));
    }

    @Test
    void aConditionIsLeftToTheSource() {
        Migration migration = vacuumed(TestServer.source().database()).where("id <= 10");

        assertThat(migration.run().leftToSql().keySet()).anyMatch(reason -> reason.contains("--where"));
        assertThat(migration.target.rows("t")).hasSize(10);
    }

    @Test
    void textInAnotherEncodingIsLeftToTheSource() {
        Migration migration = vacuumed(TestServer.source().databaseWith("TEMPLATE template0 ENCODING 'LATIN1'"));
        migration.onSource("INSERT INTO t VALUES (0, 'café')").onSource("VACUUM t");

        assertThat(migration.runAndCompare("t").leftToSql().keySet()).anyMatch(reason -> reason.contains("UTF-8"));
    }

    @Test
    void aStandbyAndAnUntestedVersionAreNotDecoded() {
        TestServer primary = TestServer.named("primary of pages", Installation::preferred);
        Migration fromStandby = vacuumed(primary.database());
        fromStandby.source = primary.standby("").database(fromStandby.source);

        assertThat(fromStandby.runAndCompare("t").leftToSql().keySet()).anyMatch(reason -> reason.contains("standby"));
        assertThat(vacuumed(TestServer.oldest().database())
                        .runAndCompare("t")
                        .leftToSql()
                        .keySet())
                .anyMatch(reason -> reason.contains("not been tested"));
    }

    @Test
    void aVirtualColumnIsSteppedOverUnlessTheTargetStoresIt() {
        String table = "CREATE TABLE t (a int, twice int GENERATED ALWAYS AS (2 * a) VIRTUAL, b int);";
        TestDatabase source = TestServer.newest()
                .database()
                .execute(INSPECTION + table + "INSERT INTO t (a, b) VALUES (1, 3)")
                .execute("VACUUM t");
        Migration alike = withPages(
                        new Migration(source, TestServer.newest().database().execute(table)))
                .tables("t");
        Migration stored = withPages(new Migration(
                        source, TestServer.newest().database().execute("CREATE TABLE t (a int, twice int, b int)")))
                .tables("t");

        assertThat(alike.run().rowsFromPages()).isOne();
        assertThat(stored.run().rowsFromPages()).isZero();
        assertThat(List.of(alike, stored))
                .allMatch(migration -> migration
                        .target
                        .text("SELECT concat(a, twice, b) FROM t")
                        .equals("123"));
    }

    @Test
    void aSourceWithoutTheExtensionOrTheRoleIsRefused() {
        Migration migration = withPages(new Migration().onSource(FILLED)).tables("t");
        migration.isRefused("--reader pages", "CREATE EXTENSION pageinspect");
        assertThat(migration.source.texts("SELECT extname FROM pg_extension")).doesNotContain("pageinspect");

        String role = TestServer.source().role("page_reader", "");
        migration.onSource(INSPECTION + "GRANT SELECT ON t TO " + role);
        migration.source = migration.source.as(role);
        migration.isRefused("superuser");
    }

    @Test
    void aNamesakeOfTheExtensionsFunctionIsNeverCalled() {
        Migration migration = vacuumed(TestServer.source().database())
                .onSource(
                        "CREATE FUNCTION get_raw_page(text, int) RETURNS bytea LANGUAGE sql AS 'SELECT int4send(1 / ($2 - $2))'");

        assertThat(migration.runAndCompare("t").rowsFromPages()).isEqualTo(5000);
    }

    private static Migration vacuumed(TestDatabase source) {
        source.execute(INSPECTION + FILLED).execute("VACUUM t");
        return withPages(new Migration(source, TestServer.target().database()))
                .onTarget("CREATE TABLE t (id int, note text)")
                .tables("t");
    }

    private static Migration withPages(Migration migration) {
        migration.reader = CopyRequest.Reader.PAGES;
        return migration;
    }
}
