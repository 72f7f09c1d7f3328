package etlbench.copy;

import static etlbench.postgres.Sql.literal;
import static org.assertj.core.api.Assertions.assertThat;

import etlbench.postgres.Sql;
import etlbench.testing.Assume;
import etlbench.testing.Samples;
import etlbench.testing.TestServer;
import etlbench.verify.Selection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a copy creates and puts back, as pg_dump sees it. */
class DefinitionsIT {
    private static final String EVERYTHING = Sql.script(DefinitionsIT.class, "everything");
    private static final String WITHOUT_ROWS = EVERYTHING.replaceAll("(?s)-- Rows.*-- Guards", "");

    private final Migration migration = new Migration();

    @BeforeEach
    void needsPgDump() {
        Assume.dumpPrograms();
    }

    private void bothSidesDumpAlike() {
        Dumps.assertSame(Dumps.of(migration.target), Dumps.of(migration.source));
        assertThat(migration.verification().differences()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"pagila", "chinook"})
    void aPublicDatabaseArrivesWhole(String sample) {
        migration.source = Samples.named(sample);
        migration.rangeBytes = 1 << 18;
        assertThat(migration.run().notes()).isEmpty();
        bothSidesDumpAlike();
        assertThat(migration.run().changed()).isFalse();

        Migration upgrade = new Migration(migration.source, TestServer.newest().database());
        upgrade.rangeBytes = 1 << 18;
        upgrade.run();
        assertThat(upgrade.verification().differences()).isEmpty();
    }

    @Test
    void aNewTableThatFitsOneRangeArrivesFrozen() {
        Migration migration = new Migration()
                .onSource(
                        "CREATE TABLE made AS SELECT g FROM generate_series(1, 50000) g; CREATE TABLE found AS TABLE made")
                .onTarget("CREATE TABLE found (g int) WITH (autovacuum_enabled = off)");
        migration.rangeBytes = 8 << 20;
        String file = migration.target.text("SELECT pg_relation_filenode('found')");

        migration.runAndCompare("made", "found");

        assertThat(migration.target.number("SELECT relpages - relallvisible FROM pg_class WHERE relname = 'made'"))
                .isZero();
        assertThat(migration.target.text("SELECT pg_relation_filenode('found')"))
                .as("what was there is never emptied")
                .isEqualTo(file);
    }

    @Test
    void everyKindOfObjectArrives() {
        migration.onSource(EVERYTHING).onSource("""
                SELECT lo_from_bytea(70001, convert_to(repeat('large', 500000), 'UTF8')), lo_create(70002); COMMENT ON LARGE OBJECT 70001 IS 'big';
                ALTER DOMAIN shop.amount ADD CONSTRAINT dear CHECK (VALUE > 10) NOT VALID;
                CREATE FOREIGN DATA WRAPPER nowhere; CREATE SERVER far FOREIGN DATA WRAPPER nowhere; CREATE USER MAPPING FOR PUBLIC SERVER far;
                CREATE FOREIGN TABLE remote (id int) SERVER far;
                CREATE PUBLICATION news FOR TABLE shop.customer;
                CREATE FUNCTION log_ddl() RETURNS event_trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO public.cache VALUES (2); END';
                CREATE EVENT TRIGGER log_ddl ON ddl_command_end EXECUTE FUNCTION log_ddl()""");
        assertThat(migration.run().notes()).isEmpty();
        bothSidesDumpAlike();
        assertThat(migration.target.rows("best_day")).hasSize(1).isEqualTo(migration.source.rows("best_day"));
        assertThat(migration.run().changed()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"Copying", "Indexing: 3", "Checking keys", "Analyzing", "Refreshing"})
    void whatWasSetAsideComesBackExactlyAfterAKillAndAChange(String stage) {
        migration.onSource(EVERYTHING).onTarget(WITHOUT_ROWS);
        migration.rate = OptionalLong.of(stage.equals("Copying") ? 400_000 : Integer.MAX_VALUE);
        migration.dieAt(stage);
        migration.rate = OptionalLong.empty();
        migration
                .onSource(
                        "UPDATE shop.customer SET name = 'renamed' WHERE id = 1; UPDATE note SET text = 'new' WHERE id = 1; UPDATE shop.sale SET price = 0 WHERE id = 1")
                .run();
        bothSidesDumpAlike();
    }

    @Test
    void theOldestAndTheNewestServerPutEverythingBackToo() {
        for (TestServer server : List.of(TestServer.oldest(), TestServer.newest())) {
            String definitions = """
                    SELECT concat_ws(' ', conrelid::regclass, conname, pg_get_constraintdef(oid), conparentid <> 0, obj_description(oid)) FROM pg_constraint WHERE conrelid >= 16384
                    UNION ALL SELECT concat_ws(' ', pg_get_indexdef(indexrelid), indisvalid, indisclustered, indisreplident) FROM pg_index WHERE indrelid >= 16384 AND indrelid::regclass::text !~ 'toast'
                    UNION ALL SELECT concat(tgrelid::regclass, tgname, tgenabled) FROM pg_trigger WHERE tgname !~ '^RI_|^Unique_' ORDER BY 1""";

            Migration same = new Migration(server.database(), server.database())
                    .onSource(EVERYTHING)
                    .onTarget(WITHOUT_ROWS);
            List<String> before = same.target.texts(definitions);
            same.runAndCompare("shop.sale", "shop.customer", "note");
            assertThat(same.target.texts(definitions)).containsExactlyElementsOf(before);
        }
    }

    @ParameterizedTest
    @CsvSource({"true,Comparing", "true,Analyzing", "false,Comparing", "false,Analyzing"})
    void abandonLeavesTheTargetAsItWas(boolean tablesExist, String stage) {
        migration
                .onSource(EVERYTHING + "SELECT lo_create(70001)")
                .onTarget(tablesExist ? WITHOUT_ROWS : "CREATE TABLE mine AS SELECT 1 AS one");
        List<String> before = Dumps.of(migration.target);
        migration.dieAt(stage);
        assertThat(migration.abandon()).isEmpty();
        Dumps.assertSame(Dumps.of(migration.target), before);
    }

    @Test
    void oneTableBringsWhatItNeedsAndNamesWhatItLeaves() {
        Summary summary = migration.onSource(EVERYTHING).tables("shop.sale").runAndCompare("shop.sale");
        assertThat(summary.notes()).singleElement().asString().contains("sold_to", "left behind");
        assertThat(migration.target.texts(
                        "SELECT relname FROM pg_class WHERE relname IN ('customer', 'note', 'takings')"))
                .isEmpty();
        assertThat(migration.target.number("SELECT nextval('shop.sale_id_seq')"))
                .isEqualTo(3001);
    }

    @Test
    void aSchemaComesWithoutTheOthers() {
        migration.onSource(EVERYTHING).selection =
                new Selection(List.of(), List.of("SHOP"), List.of(), List.of(), Optional.empty(), Optional.empty());
        migration.onTarget("CREATE EXTENSION btree_gist").run();
        Dumps.assertSame(Dumps.of(migration.target, "--schema=shop"), Dumps.of(migration.source, "--schema=shop"));
        assertThat(migration.target.text("SELECT to_regclass('note')")).isNull();
    }

    @Test
    void excludedTablesAndWhatNeedsThemAreLeftOutAndNamed() {
        Summary summary = migration
                .onSource(EVERYTHING)
                .excluding(List.of("NOTE", "shop.ref*"), List.of("customer"))
                .runAndCompare("shop.sale");
        assertThat(summary.notes())
                .anyMatch(note -> note.contains("view public.grouped was left behind"))
                .anyMatch(note -> note.contains("sold_to of shop.early is NOT VALID"));
        assertThat(migration.target.rows("shop.customer")).isEmpty();
        assertThat(migration.target.texts(
                        "SELECT relname FROM pg_class WHERE relname IN ('note', 'old_note', 'refund', 'grouped')"))
                .isEmpty();
        assertThat(migration.verification().differences()).isEmpty();
        migration.excluding(List.of(), List.of("custmer")).isRefused("custmer matches no table");
    }

    @Test
    void aKeyIntoRowsThatTheConditionLeftOutIsNotValidAndNamed() {
        migration
                .onSource(
                        "CREATE TABLE a (id int PRIMARY KEY); CREATE TABLE b (id int, a int REFERENCES a); CREATE TABLE c (id int REFERENCES a);"
                                + "INSERT INTO a VALUES (1), (9); INSERT INTO b VALUES (1, 9), (8, 1); INSERT INTO c VALUES (1), (9)")
                .where("id < 5 -- small ones");
        assertThat(migration.run().notes())
                .containsExactly(
                        "the foreign key b_a_fkey of public.b is NOT VALID, since it refers to rows that were left out");
        assertThat(migration.target.texts(
                        "SELECT conname || convalidated FROM pg_constraint WHERE contype = 'f' ORDER BY 1"))
                .containsExactly("b_a_fkeyfalse", "c_id_fkeytrue");
        assertThat(migration.target.rows("b")).containsExactly("(1,9)");
        migration.where("a < 5").isRefused("--where does not fit public.c");
    }

    @Test
    void intoCreatesATableUnderAnotherNameBesideTheOldOne() {
        migration.onSource(EVERYTHING).run();
        migration.tables("shop.customer").into("archive.\"Old Customer\"").run();
        assertThat(migration.target.rows("archive.\"Old Customer\"")).isEqualTo(migration.source.rows("shop.customer"));
        assertThat(
                        migration.target.text(
                                "SELECT confrelid::regclass FROM pg_constraint WHERE conname = 'referred' AND connamespace = 'archive'::regnamespace"))
                .isEqualTo("archive.\"Old Customer\"");
        assertThat(migration.verification().differences()).isEmpty();
        assertThat(migration.target.rows("shop.customer")).hasSize(1500);
    }

    @Test
    void anErrorInADefinitionLeavesNoTrace() {
        migration
                .onSource("CREATE TABLE a (id int); CREATE TABLE b (id int); CREATE INDEX clash ON b (id)")
                .onTarget("CREATE TABLE clash ()")
                .isRefused("clash", "already exists");
    }

    @Test
    void aSubscriptionIsNamedAndNeverCopied() {
        migration
                .onSource("CREATE TABLE t (id int)")
                .onSource(
                        "CREATE SUBSCRIPTION feed CONNECTION 'host=127.0.0.1 port=1' PUBLICATION p WITH (connect = false)");
        assertThat(migration.run().notes()).singleElement().asString().contains("subscription feed");
        assertThat(migration.target.number("SELECT count(*) FROM pg_subscription"))
                .isZero();
    }

    @Test
    void textThatLooksLikeADumpsOwnCommentsStaysText() {
        migration
                .onSource(
                        "CREATE TABLE t (id int); COMMENT ON TABLE t IS "
                                + literal(
                                        "\n--\n-- TOC entry 9999 (class 1259 OID 1)\n-- Name: x; Type: TABLE; Schema: public; Owner: postgres\n--\n\nDROP TABLE t;\n\\restrict x\nSET default_tablespace = 'x';\n"))
                .run();
        bothSidesDumpAlike();
    }
}
