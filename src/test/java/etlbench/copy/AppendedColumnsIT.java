package etlbench.copy;

import static org.assertj.core.api.Assertions.assertThat;

import etlbench.copy.CopyRequest.Mode;
import etlbench.testing.Assume;
import etlbench.testing.TestServer;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code --mirror} after ADD COLUMN, which keeps the table. */
class AppendedColumnsIT {
    private static final String LOG = """
            CREATE TABLE log (day int PRIMARY KEY) PARTITION BY RANGE (day);
            CREATE TABLE log_1 PARTITION OF log FOR VALUES FROM (0) TO (10);
            CREATE TABLE log_2 PARTITION OF log FOR VALUES FROM (10) TO (20);
            INSERT INTO log VALUES (1), (11);
            """;

    @BeforeEach
    void needsDumpPrograms() {
        Assume.dumpPrograms();
    }

    @ParameterizedTest
    @CsvSource({"MIRROR, SUPERUSER", "MIRROR_SYNC, OWNER"})
    void whatRestsOnTheTableOutsideTheSelectionStays(Mode mode, Migration.Role role) {
        Migration migration = Migration.as(role).mode(mode).tables("users", "orders");
        migration.both("""
                        CREATE TABLE users (id serial PRIMARY KEY, name text); INSERT INTO users (name) VALUES ('ann'), ('ben');
                        CREATE TABLE orders (id int PRIMARY KEY); INSERT INTO orders VALUES (1)""").onTarget("""
                        CREATE VIEW report AS SELECT name FROM users; CREATE PUBLICATION feed FOR TABLE orders;
                        CREATE TABLE mine (id int REFERENCES orders ON DELETE CASCADE); INSERT INTO mine VALUES (1)""").onSource("""
                        ALTER TABLE users ADD age int, ADD shout text COLLATE "C" GENERATED ALWAYS AS (upper(name)) STORED;
                        UPDATE users SET age = id; ALTER TABLE users ALTER age SET NOT NULL, ADD UNIQUE (age), ALTER age SET STATISTICS 7;
                        COMMENT ON COLUMN users.age IS 'in years'; GRANT SELECT (age) ON users TO PUBLIC;
                        CREATE TYPE state AS ENUM ('new'); ALTER TABLE orders ADD state state NOT NULL DEFAULT 'new'""");
        SchemaChanges changes = Mirrors.run(migration);
        assertThat(changes.remade()).isEmpty();
        assertThat(migration.target.rows("report")).containsExactly("(ann)", "(ben)");
        assertThat(migration.target.rows("mine")).containsExactly("(1)");
        assertThat(migration.target.texts("SELECT tablename FROM pg_publication_tables"))
                .containsExactly("orders");
    }

    @ParameterizedTest
    @CsvSource({"MIRROR, true", "MIRROR_SYNC, false"})
    void partitionsChildrenAndViewsFollow(Mode mode, boolean newest) {
        Migration migration = new Migration(
                        TestServer.oldest().database(), (newest ? TestServer.newest() : TestServer.oldest()).database())
                .mode(mode);
        migration.both(LOG + """
                        CREATE TABLE z_base (n int); CREATE TABLE kid (own int) INHERITS (z_base); INSERT INTO kid VALUES (1, 2);
                        CREATE VIEW days AS SELECT day FROM log_1; CREATE TABLE strict AS SELECT 1 AS n;
                        CREATE TABLE spot AS SELECT 1 AS x; CREATE TABLE trip AS SELECT array_agg(spot) AS spots FROM spot""").onSource("""
                        ALTER TABLE log ADD line text NOT NULL DEFAULT 'x'; ALTER TABLE log_2 ALTER line DROP DEFAULT;
                        CREATE TABLE log_3 PARTITION OF log FOR VALUES FROM (20) TO (30); INSERT INTO log VALUES (21);
                        CREATE OR REPLACE VIEW days AS SELECT day, line FROM log_1;
                        ALTER TABLE z_base ADD m int DEFAULT 5 CHECK (m > 0); ALTER TABLE kid ADD more int; ALTER TABLE spot ADD y int;
                        CREATE DOMAIN known AS int CHECK (VALUE IS NOT NULL); ALTER TABLE strict ADD k known DEFAULT 1""");
        assertThat(Mirrors.run(migration).remade())
                .map(Object::toString)
                .containsExactlyInAnyOrder("public.strict", "public.spot", "public.trip");
    }

    @Test
    void rowsThatAreLeftOutGetTheDefault() {
        Migration migration = new Migration().mode(Mode.MIRROR).excluding(List.of("log_2"), List.of("events"));
        migration.both(LOG + "CREATE TABLE events AS SELECT 1 AS n").onSource("""
                ALTER TABLE log ADD line text NOT NULL DEFAULT 'x'; ALTER TABLE log_1 ALTER line DROP DEFAULT;
                ALTER TABLE events ADD kind int NOT NULL DEFAULT 7, ADD note text""");
        Mirrors.run(migration);
        assertThat(migration.target.rows("events")).containsExactly("(1,7,)");
        assertThat(migration.target.rows("log_2")).containsExactly("(11,x)");

        migration
                .onSource(
                        "TRUNCATE events; ALTER TABLE events ADD must int NOT NULL; CREATE INDEX by_line ON log (line)")
                .isRefused(
                        "public.events keeps its rows, which have no value for the new NOT NULL column must",
                        "the index public.by_line, which needs an index on the excluded partition public.log_2");
    }

    @Test
    void aPartitionCannotGainAColumnWithoutItsParent() {
        new Migration()
                .mode(Mode.MIRROR)
                .tables("log_1")
                .both(LOG)
                .onSource("ALTER TABLE log ADD line text")
                .isRefused("The columns of public.log_1 differ, and come from public.log");
    }
}
