package etlbench.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import etlbench.copy.CopyRequest.Mode;
import etlbench.local.Cluster;
import etlbench.testing.TestServer;
import etlbench.verify.Selection;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code --mirror} after the schema migrations that an application goes through. */
class MirrorIT {
    private static final String SHOP = """
            CREATE TYPE state AS ENUM ('new', 'paid');
            CREATE DOMAIN amount AS int CHECK (VALUE >= 0);
            CREATE FUNCTION bucket(n int) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT n % 2';
            CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN RAISE 'a trigger fired'; END$$;
            CREATE TABLE users (id serial PRIMARY KEY, name text DEFAULT 'nobody', age int);
            CREATE TABLE orders (id serial PRIMARY KEY, buyer int REFERENCES users, state state, price amount);
            CREATE TABLE log (day int PRIMARY KEY, line text) PARTITION BY RANGE (day);
            CREATE TABLE log_1 PARTITION OF log FOR VALUES FROM (0) TO (10);
            CREATE TABLE log_2 PARTITION OF log FOR VALUES FROM (10) TO (20);
            CREATE INDEX by_bucket ON users (bucket(id));
            CREATE VIEW names AS SELECT id, name FROM users;
            CREATE VIEW first_name AS SELECT min(name) FROM names;
            CREATE MATERIALIZED VIEW takings AS SELECT sum(price) FROM orders;
            INSERT INTO users (name) SELECT 'user ' || g FROM generate_series(1, 50) g;
            INSERT INTO orders (buyer, state, price) SELECT g, 'new', g FROM generate_series(1, 50) g;
            INSERT INTO log SELECT g, 'line' FROM generate_series(0, 19) g;
            CREATE TRIGGER refuse BEFORE DELETE ON orders FOR EACH ROW EXECUTE FUNCTION refuse();
            CREATE POLICY few ON users USING (id < 3);
            """;

    private final Migration migration = new Migration();

    @BeforeEach
    void createRoles() {
        Mirrors.prepareServers();
    }

    private Migration copied(String schema) {
        migration.onSource(schema).run();
        return migration.mode(Mode.MIRROR_SYNC);
    }

    /** Returns what it was going to drop for good. */
    private static List<String> mirror(Migration migration) {
        return Mirrors.run(migration).removals();
    }

    private static List<String> mirrorAndCompareDumps(Migration migration) {
        List<String> removals = mirror(migration);
        Dumps.assertSame(Dumps.of(migration.target), Dumps.of(migration.source));
        return removals;
    }

    private String storage(String relation) {
        return migration.target.text(
                "SELECT concat(oid, ' ', relfilenode) FROM pg_class WHERE oid = '" + relation + "'::regclass");
    }

    private static Selection schema(String name) {
        return new Selection(List.of(), List.of(name), List.of(), List.of(), Optional.empty(), Optional.empty());
    }

    @ParameterizedTest
    @EnumSource(names = {"MIRROR", "MIRROR_SYNC"})
    void survivesADroppedChildARenamedTableAndADroppedPartition(Mode mode) {
        copied(SHOP).mode(mode).onSource("""
                DROP MATERIALIZED VIEW takings; DROP TABLE orders; DELETE FROM users WHERE id > 40;
                ALTER TABLE users RENAME TO people; INSERT INTO people DEFAULT VALUES;
                DROP TABLE log_1; CREATE TABLE log_3 PARTITION OF log FOR VALUES FROM (20) TO (30); INSERT INTO log VALUES (25)""");
        migration.onTarget("CREATE SCHEMA old; CREATE TABLE old.t (id serial PRIMARY KEY)");
        assertThat(mirrorAndCompareDumps(migration))
                .containsExactly(
                        "the materialized view public.takings",
                        "the schema old",
                        "the table old.t",
                        "the table public.log_1",
                        "the table public.orders",
                        "the table public.users");
    }

    @ParameterizedTest
    @EnumSource(names = {"MIRROR", "MIRROR_SYNC"})
    void aRelationMayChangeItsKind(Mode mode) {
        copied(SHOP + "CREATE TABLE flat AS SELECT 1 AS n; CREATE TABLE gone AS SELECT 2 AS n")
                .mode(mode)
                .onSource("""
                DROP VIEW first_name; CREATE TABLE first_name AS SELECT 'ann' AS name;
                DROP TABLE gone; CREATE VIEW gone AS SELECT 3 AS n;
                DROP TABLE flat; CREATE TABLE flat (n int) PARTITION BY LIST (n); CREATE TABLE rest PARTITION OF flat DEFAULT;
                INSERT INTO flat VALUES (4);
                DROP TABLE log; CREATE TABLE log AS SELECT 5 AS day""");
        assertThat(mirrorAndCompareDumps(migration))
                .contains("the table public.gone", "the view public.first_name", "the table public.log_2");
    }

    @ParameterizedTest
    @EnumSource(names = {"MIRROR", "MIRROR_SYNC"})
    void rowsMoveBetweenPartitions(Mode mode) {
        copied(SHOP + "CREATE TABLE log_rest PARTITION OF log DEFAULT; INSERT INTO log VALUES (25), (35);"
                        + "CREATE TABLE remark (day int REFERENCES log); INSERT INTO remark VALUES (15), (25)")
                .mode(mode)
                .onSource("""
                ALTER TABLE remark DROP CONSTRAINT remark_day_fkey;
                DELETE FROM log WHERE day = 25; CREATE TABLE log_3 PARTITION OF log FOR VALUES FROM (20) TO (30); INSERT INTO log VALUES (25);
                ALTER TABLE log DETACH PARTITION log_1; CREATE INDEX ON log (line);
                ALTER TABLE remark ADD FOREIGN KEY (day) REFERENCES log""");
        mirrorAndCompareDumps(migration);
    }

    @Test
    void changesThatNeedNoNewTableLeaveItsRowsInPlace() {
        copied(SHOP);
        List<String> before = List.of(storage("users"), storage("orders"), storage("log_1"), storage("first_name"));
        migration.onSource("""
                UPDATE users SET age = id; ALTER TABLE users ALTER age SET NOT NULL, ADD UNIQUE (age), ADD CHECK (age > 0);
                ALTER TABLE users ALTER name SET DEFAULT 'someone', ALTER name SET STATISTICS 7, SET (fillfactor = 80), ENABLE ROW LEVEL SECURITY;
                ALTER TABLE orders DROP CONSTRAINT orders_buyer_fkey, ADD FOREIGN KEY (buyer) REFERENCES users (age), OWNER TO alice;
                CREATE INDEX ON log (line); DROP INDEX by_bucket; ALTER SEQUENCE users_id_seq INCREMENT 10;
                CREATE OR REPLACE VIEW names AS SELECT id, name, age FROM users WHERE id > 1;
                CREATE OR REPLACE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN RAISE 'changed'; END$$;
                DROP TRIGGER refuse ON orders; CREATE TRIGGER refuse BEFORE UPDATE ON users FOR EACH ROW EXECUTE FUNCTION refuse();
                ALTER POLICY few ON users USING (id < 5); ALTER TYPE state ADD VALUE 'lost' BEFORE 'paid';
                COMMENT ON COLUMN users.age IS 'it''s in years'; GRANT SELECT (name) ON users TO bob""");
        migration.onTarget("GRANT ALL ON users TO PUBLIC; COMMENT ON TABLE log IS 'mine'");
        assertThat(mirrorAndCompareDumps(migration))
                .containsExactly("the index public.by_bucket", "the trigger refuse on public.orders");
        assertThat(List.of(storage("users"), storage("orders"), storage("log_1"), storage("first_name")))
                .isEqualTo(before);
    }

    @ParameterizedTest
    @EnumSource(names = {"MIRROR", "MIRROR_SYNC"})
    void changedColumnsAndTypesAreMadeAnewWithWhatRestsOnThem(Mode mode) {
        copied(SHOP).mode(mode).onSource("""
                ALTER TABLE users DROP age, ADD born date DEFAULT '2000-01-01'; ALTER TYPE state RENAME VALUE 'new' TO 'open';
                ALTER DOMAIN amount SET NOT NULL; REFRESH MATERIALIZED VIEW takings""");
        assertThat(mirrorAndCompareDumps(migration)).containsExactly("the column public.users.age");
        assertThat(migration.target.rows("takings")).containsExactly("(1275)");
    }

    @Test
    void whatAChangedFunctionComputedIsComputedAgain() {
        copied(SHOP + """
                CREATE FUNCTION outer_bucket(n int) RETURNS int IMMUTABLE LANGUAGE plpgsql AS 'BEGIN RETURN public.bucket(n); END';
                CREATE INDEX by_outer ON orders (outer_bucket(id));
                CREATE TABLE stored (n int, b int GENERATED ALWAYS AS (bucket(n)) STORED); INSERT INTO stored VALUES (5)""");
        migration.onSource("""
                CREATE OR REPLACE FUNCTION bucket(n int) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT n % 10';
                UPDATE stored SET n = n""");
        mirrorAndCompareDumps(migration);
        migration.target.execute(
                "ALTER DATABASE " + migration.target.endpoint().database() + " SET enable_seqscan = off");
        assertThat(migration.target.rows("(SELECT id FROM users WHERE bucket(id) = 7)"))
                .hasSize(5);
        assertThat(migration.target.rows("(SELECT id FROM orders WHERE outer_bucket(id) = 7)"))
                .hasSize(5);
        assertThat(migration.target.rows("stored")).containsExactly("(5,5)");
    }

    @Test
    void grantsThatWerePassedOnAreTakenBackAndMadeInOrder() {
        String passOn =
                "GRANT SELECT ON users TO %s WITH GRANT OPTION; SET ROLE %1$s; GRANT SELECT ON users TO %s; RESET ROLE;";
        copied(SHOP).onTarget(passOn.formatted("alice", "bob")).onSource(passOn.formatted("bob", "alice"));
        mirrorAndCompareDumps(migration);
    }

    @Test
    void nothingOutsideTheSelectionIsLost() {
        copied("CREATE SCHEMA app; SET search_path = app;" + SHOP);
        migration.selection = schema("app");
        migration.onTarget(
                "CREATE VIEW report AS SELECT name FROM app.users; CREATE TABLE mine (state app.state); CREATE TABLE own (buyer int REFERENCES app.orders)");
        migration.onSource(
                "ALTER TABLE app.users ALTER age TYPE bigint; ALTER TYPE app.state RENAME VALUE 'new' TO 'open'; DROP TABLE app.orders CASCADE");
        migration.isRefused(
                "the table app.users must be dropped, but the view public.report rests on it",
                "make the source's change on the target by hand",
                "the type app.state must be dropped, but the table public.mine rests on it",
                "no longer has the table app.orders, but on the target the foreign key own_buyer_fkey on public.own needs it");
    }

    @Test
    void aRenamedTableDoesNotTakeNamesFromOutsideTheSelection() {
        copied(SHOP).onSource("ALTER TABLE users RENAME TO people").tables("people");
        migration.isRefused(
                "table public.people needs the name of the sequence public.users_id_seq", "the table public.users");
    }

    @ParameterizedTest
    @EnumSource(names = {"MIRROR", "OVERWRITE"})
    void aKeyFromOutsideTheSelectionComesBackAndMustHold(Mode mode) {
        copied("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1), (2)")
                .mode(mode)
                .tables("t");
        migration.onTarget("CREATE TABLE mine (t int REFERENCES t ON DELETE CASCADE); INSERT INTO mine VALUES (2)");
        migration.onSource("ALTER TABLE t ADD more serial; DELETE FROM t WHERE id = 2");
        List<String> before = Dumps.of(migration.target);
        assertThatThrownBy(migration::run).hasMessageContaining("mine_t_fkey");
        migration.abandon();
        Dumps.assertSame(Dumps.of(migration.target), before);

        migration.onSource("INSERT INTO t VALUES (2, 2)").runAndCompare("t");
        assertThat(migration.target.text(
                        "SELECT pg_get_constraintdef(oid) FROM pg_constraint WHERE conname = 'mine_t_fkey'"))
                .isEqualTo("FOREIGN KEY (t) REFERENCES t(id) ON DELETE CASCADE");
    }

    @Test
    void aNewKeyIntoRowsThatAreLeftOutIsNotValid() {
        migration.excluding(List.of(), List.of("parent"));
        copied(
                "CREATE TABLE parent (id int PRIMARY KEY); CREATE TABLE child (parent int); INSERT INTO parent VALUES (1); INSERT INTO child VALUES (1)");
        migration.onSource("ALTER TABLE child ADD FOREIGN KEY (parent) REFERENCES parent");
        assertThat(migration.run().notes()).anyMatch(note -> note.contains("child_parent_fkey is NOT VALID"));
        assertThat(migration.run().changed()).isFalse();
    }

    @Test
    void aTableWhoseDataIsExcludedKeepsItsRows() {
        copied(SHOP).excluding(List.of(), List.of("log"));
        migration.onSource("DELETE FROM log; CREATE INDEX ON log (line); ALTER TABLE log ALTER line SET DEFAULT ''");
        mirror(migration);
        assertThat(migration.target.number("SELECT count(*) FROM log")).isEqualTo(20);

        migration
                .onSource("ALTER TABLE log ALTER line TYPE varchar(9)")
                .isRefused("public.log_1 would have to be dropped", "--exclude-data");
        migration.onTarget("DELETE FROM log");
        mirrorAndCompareDumps(migration);
    }

    @Test
    void oneTableBringsWhatItNowNeeds() {
        copied(SHOP).tables("users").onSource("""
                CREATE FUNCTION guest() RETURNS text LANGUAGE sql AS $$SELECT 'guest'$$; ALTER TABLE users ALTER name SET DEFAULT guest();
                CREATE FUNCTION pass() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NEW; END';
                CREATE TRIGGER pass BEFORE INSERT ON users FOR EACH ROW EXECUTE FUNCTION pass();
                CREATE OR REPLACE FUNCTION bucket(n int) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT n % 3'; DROP TABLE log""");
        assertThat(mirror(migration)).isEmpty();
        assertThat(migration.target.number("SELECT bucket(5) + count(*) FROM log"))
                .isEqualTo(22);
    }

    @Test
    void aTableUnderAnotherNameIsMadeAnew() {
        migration.tables("t").into("u").onTarget("CREATE TABLE t (mine int)");
        copied("CREATE TABLE t (id serial PRIMARY KEY, old int); INSERT INTO t DEFAULT VALUES");
        migration.onSource("ALTER TABLE t DROP old; CREATE INDEX ON t (id DESC)");
        assertThat(mirror(migration)).containsExactly("the column public.u.old");
        migration.onTarget("SELECT mine FROM t");
    }

    @Test
    void userMappingsComeBackWithTheirServer() {
        copied("""
                CREATE FOREIGN DATA WRAPPER nothing; CREATE SERVER far FOREIGN DATA WRAPPER nothing OPTIONS (db 'a');
                CREATE USER MAPPING FOR alice SERVER far OPTIONS (password 'a'); CREATE TABLE t ();
                CREATE SERVER near FOREIGN DATA WRAPPER nothing; CREATE USER MAPPING FOR PUBLIC SERVER near OPTIONS (password 'b')""");
        migration.onSource("""
                ALTER SERVER far OPTIONS (SET db 'b'); CREATE USER MAPPING FOR bob SERVER near;
                ALTER USER MAPPING FOR PUBLIC SERVER near OPTIONS (SET password 'c')""");
        assertThat(mirrorAndCompareDumps(migration)).isEmpty();

        migration.onSource("ALTER SERVER far OPTIONS (SET db 'c'); GRANT SELECT ON t TO keeper");
        migration.source = migration.source.as("keeper");
        migration.isRefused("user mapping alice on server far anew, but keeper may not read its options");
    }

    @Test
    void anEventTriggerThatGoesDoesNotSeeTheOtherChanges() {
        copied(SHOP).onSource("DROP TABLE log").onTarget("""
                CREATE FUNCTION forbid() RETURNS event_trigger LANGUAGE plpgsql AS $$BEGIN RAISE 'no drops'; END$$;
                CREATE EVENT TRIGGER forbid ON sql_drop WHEN TAG IN ('DROP TABLE') EXECUTE FUNCTION forbid();
                ALTER EVENT TRIGGER forbid ENABLE ALWAYS""");
        assertThat(mirrorAndCompareDumps(migration))
                .contains("the event trigger forbid", "the function public.forbid()");
    }

    @ParameterizedTest
    @EnumSource(names = {"MIRROR", "MIRROR_SYNC"})
    void aCheckThatReadsAnotherTableWaitsForItsRows(Mode mode) {
        copied(SHOP).mode(mode).onSource("""
                CREATE FUNCTION is_user(int) RETURNS bool STABLE LANGUAGE sql AS 'SELECT $1 IN (SELECT id FROM public.users)';
                INSERT INTO users (id) VALUES (99); DROP TABLE log;
                CREATE TABLE a_visit (guest int CHECK (is_user(guest))); INSERT INTO a_visit SELECT 99 FROM generate_series(1, 5000)""");
        mirrorAndCompareDumps(migration);
        mirrorAndCompareDumps(
                migration.onSource("INSERT INTO users (id) VALUES (100); UPDATE a_visit SET guest = 100"));
    }

    @ParameterizedTest
    @EnumSource(names = {"MIRROR", "MIRROR_SYNC"})
    void aPlainOwnerCanMirror(Mode mode) {
        TestServer.target().admin().execute("GRANT alice TO keeper");
        Migration owned = new Migration(
                TestServer.source().databaseWith("OWNER keeper").as("keeper"),
                TestServer.target().databaseWith("OWNER keeper").as("keeper"));
        owned.onSource(SHOP).run();
        owned.mode(mode).onSource("""
                ALTER TABLE users ADD born date; DROP TABLE log_1; CREATE INDEX ON log (line); GRANT SELECT ON log TO bob;
                CREATE OR REPLACE FUNCTION bucket(n int) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT n % 3'; UPDATE orders SET price = 1 WHERE id = 1;
                REFRESH MATERIALIZED VIEW takings""");
        owned.source.as(Cluster.USER).execute("ALTER FUNCTION refuse OWNER TO alice");
        mirrorAndCompareDumps(owned);

        owned.onTargetAsSuperuser("CREATE EXTENSION citext")
                .isRefused("the extension citext, which keeper does not own");
    }

    @ParameterizedTest
    @EnumSource(names = {"MIRROR", "MIRROR_SYNC"})
    void itWorksOnTheOldestServerAndIntoTheNewest(Mode mode) {
        List.of(TestServer.oldest(), TestServer.newest()).forEach(server -> server.role("bob", ""));
        for (Migration other : List.of(
                new Migration(
                        TestServer.oldest().database(), TestServer.oldest().database()),
                new Migration(
                        TestServer.source().database(), TestServer.newest().database()))) {
            other.onSource(SHOP).run();
            other.mode(mode).onSource("""
                    ALTER TABLE users RENAME TO people; ALTER TABLE log ALTER line SET NOT NULL, ADD CHECK (day >= 0), ALTER line SET STORAGE MAIN;
                    DROP TABLE log_1; CREATE TABLE log_3 PARTITION OF log FOR VALUES FROM (20) TO (30); INSERT INTO log VALUES (25, '');
                    GRANT ALL ON log TO bob; CREATE INDEX ON log (line); ALTER TABLE orders ALTER id DROP DEFAULT""");
            mirror(other);
        }
    }
}
