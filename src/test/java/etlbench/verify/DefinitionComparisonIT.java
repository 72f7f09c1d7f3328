package etlbench.verify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import etlbench.postgres.Session;
import etlbench.postgres.Side;
import etlbench.postgres.Sql;
import etlbench.schema.DumpPrograms;
import etlbench.testing.Assume;
import etlbench.testing.Samples;
import etlbench.testing.TestDatabase;
import etlbench.testing.TestServer;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What pg_dump restores is equal, between versions too, and every change to it is found. */
class DefinitionComparisonIT {
    private static final String OBJECTS = Sql.script(DefinitionComparisonIT.class, "objects");

    @TempDir
    private Path folder;

    private static TestServer server(String name) {
        return switch (name) {
            case "oldest" -> TestServer.oldest();
            case "newest" -> TestServer.newest();
            default -> TestServer.source();
        };
    }

    private TestDatabase restored(TestDatabase source, TestServer server) {
        Assume.dumpPrograms();
        Assume.programs("psql");
        String script = folder.resolve("schema.sql").toString();
        int version = TestServer.source().cluster().installation().version();
        source.run(DumpPrograms.forServer(version).pgDump().toString(), "--schema-only", "--file=" + script);
        TestDatabase target = server.database();
        target.run("psql", "-Xq", "-v", "ON_ERROR_STOP=1", "-f", script);
        return target;
    }

    private static DefinitionComparison comparison(TestDatabase source, Selection selection) {
        try (Session session = Session.open(source.endpoint(), Side.SOURCE)) {
            return new DefinitionComparison(Scope.lock(session, selection), session, true);
        }
    }

    /** The lines after a change, which is then rolled back. */
    private static List<String> after(String change, DefinitionComparison comparison, TestDatabase database) {
        try (Session target = Session.open(database.endpoint(), Side.TARGET)) {
            target.execute("BEGIN; SET LOCAL search_path = public;" + change);
            return comparison.report(target);
        }
    }

    @ParameterizedTest
    @CsvSource({"oldest, newest", "usual, newest", "usual, usual"})
    void aRestoredDumpIsEqualUntilAnythingChanges(String from, String to) throws IOException {
        TestDatabase source = server(from).database().execute(OBJECTS);
        TestDatabase target = restored(source, server(to));
        DefinitionComparison comparison = comparison(source, Selection.EVERYTHING);
        assertThat(after("", comparison, target)).isEmpty();

        List<String> changes;
        try (InputStream file = requireNonNull(getClass().getResourceAsStream("changes.txt"))) {
            changes = new String(file.readAllBytes(), UTF_8).lines().skip(1).toList();
        }
        assertSoftly(softly -> changes.forEach(change -> {
            String[] halves = change.split(" => ", 2);
            softly.assertThat(after(halves[0], comparison, target))
                    .as(halves[0])
                    .anyMatch(line -> line.contains(halves[1]))
                    .noneMatch(line -> line.contains("\n") || line.contains("secret"));
        }));
    }

    @Test
    void pagilaIsEqualOnTheNewestVersion() {
        TestDatabase source = Samples.named("pagila");
        assertThat(after("", comparison(source, Selection.EVERYTHING), restored(source, TestServer.newest())))
                .isEmpty();
    }

    @Test
    void theViewsOfTheInformationSchemaAreEqualAcrossVersions() {
        TestDatabase source = TestServer.oldest().database();
        // These are long and varied queries. The others call or read what is private to that schema.
        source.execute(String.join(";", source.texts("""
                SELECT format('CREATE VIEW public.%I AS %s', viewname, definition) FROM pg_views
                WHERE schemaname = 'information_schema' AND definition !~ '_pg_expandarray|_pg_foreign|_pg_user'""")));
        assertThat(source.number("SELECT count(*) FROM pg_views WHERE schemaname = 'public'"))
                .isGreaterThan(30);
        assertThat(after("", comparison(source, Selection.EVERYTHING), restored(source, TestServer.newest())))
                .isEmpty();
    }

    @Test
    void theNameOfANotNullConstraintCountsWhereBothSidesHaveOne() {
        String table = "CREATE TABLE t (a int CONSTRAINT needed NOT NULL)";
        TestDatabase target = TestServer.newest().database().execute(table);
        String rename = "ALTER TABLE t RENAME CONSTRAINT needed TO other";
        TestDatabase newest = TestServer.newest().database().execute(table);
        assertThat(after(rename, comparison(newest, Selection.EVERYTHING), target))
                .singleElement()
                .asString()
                .contains("CONSTRAINT other NOT NULL");
        TestDatabase oldest = TestServer.oldest().database().execute(table);
        assertThat(after(rename, comparison(oldest, Selection.EVERYTHING), target))
                .isEmpty();
    }

    @Test
    void aTableBringsItsChildrenOnBothSidesAndWhatItNeeds() {
        TestDatabase source = TestServer.source().database().execute(OBJECTS);
        TestDatabase target = TestServer.target().database().execute(OBJECTS);
        DefinitionComparison comparison = comparison(source, Selection.ofTables(List.of("sale", "log")));
        String outside =
                "DROP VIEW joined; ALTER TABLE customer ADD more int; CREATE TABLE other (); ALTER SEQUENCE ticket CYCLE;"
                        + "ALTER TYPE mood ADD VALUE 'calm'; ALTER FUNCTION twice COST 5; GRANT CREATE ON SCHEMA public TO pg_monitor";
        assertThat(after(outside, comparison, target)).isEmpty();
        String inside =
                "CREATE TABLE late PARTITION OF sale DEFAULT; CREATE TABLE app.new_log () INHERITS (log); DROP TABLE old_log;"
                        + "ALTER FUNCTION helper COST 5; ALTER FUNCTION pass COST 5; ALTER TABLE sale ALTER id SET CACHE 9;"
                        + "ALTER TABLE sale DROP CONSTRAINT sale_customer_fkey";
        assertThat(after(inside, comparison, target))
                .map(line -> line.substring(0, line.indexOf(':')))
                .containsExactly(
                        "app.new_log",
                        "public.helper()",
                        "public.late",
                        "public.old_log",
                        "public.pass()",
                        "public.sale",
                        "public.sale_id_seq");
    }

    @Test
    void aLockOnATableOutsideTheSelectionDoesNotMakeItWait() {
        TestDatabase database = TestServer.source().database().execute(OBJECTS);
        DefinitionComparison comparison = comparison(database, Selection.ofTables(List.of("cache")));
        try (Session other = database.open()) {
            other.execute("BEGIN; LOCK customer, sale, log");
            assertThat(after("SET LOCAL lock_timeout = '5s'", comparison, database))
                    .isEmpty();
        }
    }

    @Test
    void aRoleWithNoPrivilegesSeesTheSame() {
        TestDatabase database = TestServer.source().database().execute(OBJECTS);
        TestDatabase asNobody = database.as(TestServer.source().role("nobody_at_all", ""));
        assertThat(after("", comparison(database, Selection.EVERYTHING), asNobody))
                .isEmpty();
    }
}
