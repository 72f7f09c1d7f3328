package etlbench.copy;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import etlbench.failure.Failure;
import etlbench.local.Installation;
import etlbench.testing.Assume;
import etlbench.testing.TestDatabase;
import etlbench.testing.TestServer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Owners, grants and settings, copied by roles that are no superusers, as on a managed service. */
class AccessIT {
    private static final String[] ROLES = {"shop_owner", "shop_writer", "shop_reader"};

    private Migration managed(TestServer server) {
        Assume.dumpPrograms();
        Stream.of(ROLES).forEach(role -> TestServer.source().role(role, ""));
        TestServer.source().role("exporter", "BYPASSRLS");
        TestDatabase source = TestServer.source().databaseWith("OWNER shop_owner");
        String name = source.endpoint().database();
        source.execute("""
                SET ROLE shop_owner;
                CREATE SCHEMA shop; GRANT USAGE ON SCHEMA shop TO shop_writer, shop_reader;
                CREATE TABLE shop.item (id serial PRIMARY KEY, secret text); INSERT INTO shop.item (secret) VALUES ('a'), ('b');
                GRANT SELECT (id) ON shop.item TO shop_reader; GRANT INSERT, SELECT ON shop.item TO shop_writer WITH GRANT OPTION;
                CREATE FUNCTION shop.pay() RETURNS int SECURITY DEFINER LANGUAGE sql AS 'SELECT 1';
                REVOKE ALL ON FUNCTION shop.pay() FROM PUBLIC; GRANT EXECUTE ON FUNCTION shop.pay() TO shop_writer;
                ALTER TABLE shop.item ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
                CREATE POLICY first ON shop.item TO shop_reader USING (id = 1);
                ALTER DEFAULT PRIVILEGES IN SCHEMA shop GRANT SELECT ON TABLES TO shop_reader;
                SELECT lo_from_bytea(70001, 'x'); GRANT SELECT ON LARGE OBJECT 70001 TO shop_reader;
                SET ROLE shop_writer; GRANT INSERT ON shop.item TO shop_reader;
                RESET ROLE;
                CREATE TABLE shop.log (id int); ALTER TABLE shop.log OWNER TO shop_writer;
                GRANT CREATE ON SCHEMA public TO shop_writer;
                ALTER DATABASE %1$s SET search_path = shop, "$user", public; ALTER ROLE shop_reader IN DATABASE %1$s SET work_mem = '5MB';
                ALTER DATABASE %1$s SET synchronous_commit = off;
                REVOKE CONNECT ON DATABASE %1$s FROM PUBLIC; GRANT CONNECT ON DATABASE %1$s TO shop_reader;
                GRANT shop_owner, shop_writer TO exporter""".formatted(name));
        server.role("administrator", "CREATEDB CREATEROLE");
        return new Migration(
                source.as("exporter"),
                server.databaseWith("OWNER administrator").as("administrator"));
    }

    /** Runs the SQL that a refusal offers. */
    private static void createTheRoles(Migration migration) {
        try {
            migration.copy(status -> {}).plan();
        } catch (Failure refusal) {
            assertThat(refusal).hasMessageContaining("--no-owner");
            migration.onTarget(refusal.getMessage()
                    .lines()
                    .filter(line -> line.startsWith("    "))
                    .collect(joining()));
        }
    }

    @Test
    void nobodyGainsOrLosesAccess() {
        TestServer server = TestServer.named("managed", Installation::preferred);
        Migration migration = managed(server);
        server.role("snoop", "");
        migration.onTarget(
                "ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO snoop; ALTER DEFAULT PRIVILEGES GRANT EXECUTE ON FUNCTIONS TO snoop");
        migration.isRefused(
                "CREATE ROLE shop_owner LOGIN;",
                "CREATE ROLE shop_reader LOGIN;",
                "GRANT \"shop_writer\" TO \"administrator\";");
        createTheRoles(migration);

        assertThat(migration.run().notes()).isEmpty();
        migration.onTarget(
                "ALTER DEFAULT PRIVILEGES REVOKE SELECT ON TABLES FROM snoop; ALTER DEFAULT PRIVILEGES REVOKE EXECUTE ON FUNCTIONS FROM snoop");
        Dumps.assertSame(Dumps.of(migration.target, "--create"), Dumps.of(migration.source, "--create"));
    }

    @Test
    void theSameHoldsIntoTheNewestServer() {
        Migration migration = managed(TestServer.named("managed and new", Installation::bundled));
        createTheRoles(migration);
        migration.run();
        String access = """
                SELECT concat_ws(' ', role, has_function_privilege(role, 'shop.pay()', 'EXECUTE'), has_table_privilege(role, 'shop.item', 'INSERT'),
                    has_column_privilege(role, 'shop.item', 'secret', 'SELECT'), has_schema_privilege(role, 'shop', 'CREATE'),
                    has_database_privilege(role, current_database(), 'CONNECT'), (SELECT relowner::regrole FROM pg_class WHERE oid = 'shop.log'::regclass))
                FROM unnest(ARRAY['shop_owner', 'shop_writer', 'shop_reader', 'public']) role""";
        assertThat(migration.target.texts(access)).isEqualTo(migration.source.texts(access));
    }

    @Test
    void noOwnerNeedsNoRoles() {
        Migration migration = managed(TestServer.target());
        migration.keepAccess = false;
        assertThat(migration.run().notes()).singleElement().asString().contains("policy", "lacks its roles");
        assertThat(
                        migration.target.texts(
                                "SELECT DISTINCT concat(relowner::regrole, relacl) FROM pg_class WHERE relnamespace = 'shop'::regnamespace"))
                .containsExactly("administrator");
    }

    @Test
    void aReaderAndAnOwnerAreEnoughAndLessIsNamed() {
        String reader = TestServer.source().role("only_reads", "");
        String owner = TestServer.target().role("only_owns", "");
        Migration migration = new Migration()
                .both("CREATE TABLE t (id serial PRIMARY KEY)")
                .onSource("INSERT INTO t SELECT generate_series(1, 3000); GRANT SELECT ON t TO only_reads")
                .tables("t");
        TestDatabase source = migration.source;
        TestDatabase target = migration.target;
        migration.source = source.as(reader);
        migration.target = target.as(owner);
        migration.isRefused(
                "GRANT CREATE ON DATABASE", "does not own public.t", "may not read the sequence public.t_id_seq");
        source.execute("GRANT SELECT ON t_id_seq TO only_reads");
        target.execute("ALTER TABLE t OWNER TO only_owns; GRANT CREATE ON DATABASE "
                + target.endpoint().database() + " TO only_owns");
        migration.runAndCompare("t");
    }
}
