package etlbench.copy;

import static org.assertj.core.api.Assertions.assertThat;

import etlbench.postgres.Endpoints;
import etlbench.postgres.Session;
import etlbench.postgres.Sql;
import etlbench.progress.Progress;
import etlbench.sink.Claims;
import etlbench.sink.Ledger;
import etlbench.testing.Assume;
import etlbench.testing.TestServer;
import etlbench.verify.Selection;
import etlbench.verify.Verification;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What verify says about a copy: nothing if it is right for its selection, and otherwise what is wrong. */
class VerifiedCopyIT {
    private static final String OBJECTS = Sql.script(Verification.class, "objects");
    private static final String SHOP = """
            CREATE TABLE customer (id serial PRIMARY KEY, n int);
            CREATE TABLE visit (n int, customer int REFERENCES customer);
            CREATE TABLE sale (n int, customer int REFERENCES customer) PARTITION BY LIST (n);
            CREATE TABLE sale1 PARTITION OF sale DEFAULT;
            INSERT INTO customer VALUES (1, 0); INSERT INTO visit VALUES (1, 1); INSERT INTO sale VALUES (1, 1)""";

    private final Migration migration = new Migration();

    @BeforeEach
    void needsPgDump() {
        Assume.dumpPrograms();
    }

    private static void copiesEqual(Migration migration) {
        migration.run();
        assertThat(migration.verification().differences()).isEmpty();
    }

    private List<String> differencesAfter(String change) {
        return migration.onTarget(change).verification().differences();
    }

    @Test
    void everyKindOfObjectIsEqualFromTheOldestVersionToTheNewest() {
        copiesEqual(new Migration(
                        TestServer.oldest().database(), TestServer.newest().database())
                .onSource(OBJECTS));
    }

    @Test
    void oneTableIsEqualWithoutTheTablesThatItRefersTo() {
        copiesEqual(migration.onSource(OBJECTS).tables("sale"));
        assertThat(differencesAfter("DROP INDEX by_customer")).anyMatch(line -> line.contains("by_customer"));
    }

    @Test
    void aSchemaIsEqualWithWhatItNeedsFromOthers() {
        migration.onSource(OBJECTS).onSource("CREATE TABLE app.t (m mood, c app.citext, id int REFERENCES customer)");
        migration.selection =
                new Selection(List.of(), List.of("app"), List.of(), List.of(), Optional.empty(), Optional.empty());
        copiesEqual(migration);
        assertThat(differencesAfter(
                        "CREATE TABLE outside (); CREATE VIEW app.v AS SELECT; ALTER TYPE mood ADD VALUE 'calm'"))
                .map(line -> line.substring(0, line.indexOf(':')))
                .containsExactly("app.v", "public.mood");
    }

    @Test
    void whatNeedsAnExcludedTableIsNotMissed() {
        migration.onSource(OBJECTS).onSource("CREATE FUNCTION age_of(customer) RETURNS int LANGUAGE sql AS 'SELECT 1'");
        copiesEqual(migration.excluding(List.of("customer", "spare*"), List.of()));
        assertThat(differencesAfter("CREATE TABLE spare1 (id serial); CREATE VIEW v AS TABLE spare1"))
                .isEmpty();
        assertThat(differencesAfter("DROP VIEW series"))
                .containsExactly("public.series: the view is missing from the target");
    }

    @Test
    void aKeyIntoATableWithAnExcludedPartitionIsNotMissed() {
        migration.onSource(Sql.script(VerifiedCopyIT.class, "everything"));
        copiesEqual(migration.excluding(List.of("late0"), List.of()));
    }

    @Test
    void aKeyIntoRowsThatTheConditionLeavesOutMayBeNotValid() {
        copiesEqual(migration.onSource(SHOP).where("n = 1"));
        assertThat(migration.target.number("SELECT count(*) FROM pg_constraint WHERE NOT convalidated"))
                .isPositive();
        assertThat(differencesAfter("ALTER TABLE visit DROP CONSTRAINT visit_customer_fkey"))
                .hasSize(1);
    }

    @Test
    void soMayAKeyIntoExcludedDataButNoOther() {
        copiesEqual(migration.onSource(SHOP).excluding(List.of(), List.of("customer")));
        migration.selection = Selection.EVERYTHING;
        assertThat(migration.verification().differences())
                .anyMatch(line -> line.startsWith("public.visit: the constraint") && line.endsWith("NOT VALID"));
    }

    @Test
    void aRenamedTableIsComparedUnderItsNewNames() {
        migration.onSource("""
                CREATE SCHEMA app;
                CREATE TABLE t (id serial PRIMARY KEY, up int REFERENCES t, n int GENERATED ALWAYS AS IDENTITY CHECK (n > 0));
                CREATE INDEX by_up ON t (up); CREATE STATISTICS pairs ON id, up FROM t;
                COMMENT ON INDEX by_up IS 'public.t'; COMMENT ON CONSTRAINT t_pkey ON t IS 'key';
                ALTER TABLE t CLUSTER ON by_up, REPLICA IDENTITY USING INDEX t_pkey""");
        copiesEqual(
                migration.onTarget("CREATE TABLE t (unrelated int)").tables("t").into("app.\"New\""));
        assertThat(differencesAfter("DROP INDEX app.\"New_by_up\"; ALTER TABLE app.\"New\" ALTER id DROP DEFAULT"))
                .anyMatch(line -> line.startsWith("app.\"New\": the index New_by_up"))
                .anyMatch(line -> line.startsWith("app.\"New\": the default of the column id"));
    }

    @Test
    void withoutOwnersAPolicyForAnAbsentRoleIsNotMissed() {
        String role = TestServer.source().role("only_on_the_source", "");
        migration.onSource("CREATE TABLE t (); CREATE POLICY p ON t TO %1$s USING (true); ALTER TABLE t OWNER TO %1$s"
                .formatted(role));
        migration.keepAccess = false;
        migration.run();
        assertThat(migration.verification().differences()).hasSize(2);
        Endpoints endpoints = new Endpoints(migration.source.endpoint(), migration.target.endpoint());
        assertThat(new Verification(endpoints, Selection.EVERYTHING, OptionalInt.of(1), false, false, false)
                        .run(Progress.SILENT)
                        .differences())
                .isEmpty();
    }

    @Test
    void anUnfinishedCopyIsADifference() {
        migration.onSource(SHOP).dieAt("Copying");
        assertThat(migration.verification().differences())
                .anyMatch(line -> line.contains("an unfinished copy (the whole database)"));
        copiesEqual(migration);
    }

    @Test
    void anUnfinishedLoadCountsOnlyForItsTable() {
        migration.both(SHOP);
        try (Session session = migration.target.open()) {
            Ledger ledger = new Ledger(Ledger.LOAD + "public.visit");
            session.transaction(() -> {
                ledger.create(session, "files");
                new Claims(ledger).add(session, Map.of("\"public\".\"visit\"", ""));
            });
        }
        assertThat(migration.verification().differences())
                .singleElement()
                .asString()
                .contains("unfinished bench load into public.visit");
        assertThat(migration.tables("visit").verification().differences()).hasSize(1);
        assertThat(migration.tables("sale").verification().differences()).isEmpty();
    }

    @Test
    void foreignKeysThatAreSwitchedOffAreNamed() {
        migration.both(SHOP).onTarget("ALTER TABLE visit DISABLE TRIGGER ALL");
        assertThat(migration.verification().notes())
                .singleElement()
                .asString()
                .startsWith("public.visit: the triggers");
    }

    @Test
    void aChildThatTheSourceHasDroppedIsADifferenceOfItsParent() {
        migration.both(
                "CREATE TABLE log (n int); CREATE TABLE log_2023 () INHERITS (log); INSERT INTO log_2023 VALUES (1)");
        assertThat(migration
                        .onSource("DROP TABLE log_2023")
                        .tables("log")
                        .verification()
                        .differences())
                .containsExactly("public.log_2023: only the target has this table");
    }

    @Test
    void aGeneratedColumnThatTheTargetComputesDifferentlyIsNamed() {
        Migration upgrade = new Migration(
                        TestServer.oldest().database(), TestServer.newest().database())
                .onSource("""
                CREATE TABLE doc (body text, tsv tsvector GENERATED ALWAYS AS (to_tsvector('english', body)) STORED,
                                  size int GENERATED ALWAYS AS (length(body)) STORED);
                INSERT INTO doc VALUES ('we added it')""");
        copiesEqual(upgrade);
        assertThat(upgrade.verification().notes())
                .containsExactly("public.doc: the target computes other values for the generated column tsv");
        assertThat(upgrade.onTarget("UPDATE doc SET body = 'other'")
                        .verification()
                        .differences())
                .hasSize(1);
    }

    @Test
    void aHashPartitionOnAnEnumGoesThroughItsParent() {
        migration
                .onTarget("CREATE TYPE spent AS ENUM ('so that the OIDs differ'); DROP TYPE spent")
                .onSource("""
                CREATE TYPE kind AS ENUM ('a', 'b', 'c', 'd', 'e', 'f', 'g', 'h', 'i', 'j', 'k', 'l', 'm', 'n', 'o', 'p');
                CREATE TABLE h (k kind PRIMARY KEY) PARTITION BY HASH (k);
                CREATE TABLE h0 PARTITION OF h FOR VALUES WITH (MODULUS 2, REMAINDER 0);
                CREATE TABLE h1 PARTITION OF h FOR VALUES WITH (MODULUS 2, REMAINDER 1);
                INSERT INTO h SELECT unnest(enum_range(NULL::kind))""");
        copiesEqual(migration);
        assertThat(migration.target.rows("h")).isEqualTo(migration.source.rows("h"));
        assertThat(differencesAfter("DELETE FROM h WHERE k = 'a'"))
                .singleElement()
                .asString()
                .startsWith("public.h: the rows differ");
    }
}
