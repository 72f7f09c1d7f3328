package etlbench.copy;

import static org.assertj.core.api.Assertions.assertThat;

import etlbench.copy.CopyRequest.Mode;
import etlbench.copy.Migration.Role;
import etlbench.postgres.Session;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

/** Rows outside the condition or the selection are never changed, and their keys and triggers stay in force. */
class OtherRowsIT {
    private static Migration tenants(Role role, Mode mode) {
        return Migration.as(role)
                .mode(mode)
                .both(Gate.FUNCTION + """
                        CREATE TABLE users (id int PRIMARY KEY, tenant int, name text);
                        CREATE TABLE orders (id int PRIMARY KEY, tenant int, buyer int CONSTRAINT bought_by REFERENCES users ON DELETE CASCADE);
                        INSERT INTO users VALUES (70, 7, 'a'), (71, 7, 'b'); INSERT INTO orders VALUES (70, 7, 70)""")
                .onTarget("INSERT INTO users VALUES (1, 1, 'c'), (2, NULL, 'd'); INSERT INTO orders VALUES (1, 1, 1)")
                .tables("users", "orders")
                .where("tenant = 7");
    }

    private static void assertTheTenantIsEqual(Migration migration) {
        for (String table : List.of("users", "orders")) {
            String rows = "(SELECT * FROM " + table + " WHERE tenant = 7)";
            assertThat(migration.target.rows(rows)).isEqualTo(migration.source.rows(rows));
        }
    }

    @EachRoleAndMode
    void aConditionLimitsWhatIsDeletedAndWritten(Role role, Mode mode) {
        Migration migration = tenants(role, mode)
                .onTarget("INSERT INTO orders VALUES (2, 1, 71)")
                .onSource("""
                        DELETE FROM users WHERE id = 70; UPDATE users SET name = 'new';
                        INSERT INTO users VALUES (72, 7, 'e'), (1, 1, 'theirs')""");
        String others =
                "(SELECT xmin, id FROM users WHERE id < 70 UNION ALL SELECT xmin, id FROM orders WHERE tenant = 1)";
        List<String> before = migration.target.rows(others);
        migration.run();
        assertTheTenantIsEqual(migration);
        assertThat(migration.target.rows(others)).hasSize(4).isEqualTo(before);
    }

    @EachRoleAndMode
    void anotherSessionsDeletesCascadeAndAreAuditedThroughout(Role role, Mode mode) {
        Migration migration = tenants(role, mode)
                .onSource("INSERT INTO orders SELECT g, 7, 71 FROM generate_series(100, 5000) g")
                .onSource("UPDATE users SET name = 'new'; DELETE FROM users WHERE id = 70")
                .onTarget("""
                        CREATE TABLE audit (id int);
                        CREATE FUNCTION audit() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO public.audit VALUES (OLD.id); RETURN NULL; END';
                        CREATE TRIGGER audit AFTER DELETE ON orders FOR EACH ROW EXECUTE FUNCTION audit()""");
        migration.rate = OptionalLong.of(300_000);
        Background copy = new Background(migration::run);
        int deleted = 0;
        try (Session other = migration.target.open()) {
            while (!copy.isDone()) {
                deleted++;
                other.execute("INSERT INTO users VALUES (-1, 1)");
                other.execute("INSERT INTO orders VALUES (-1, 1, -1)");
                other.execute("DELETE FROM users WHERE id = -1");
                other.execute("SELECT pg_sleep(0.01)");
            }
        }
        copy.join();
        assertTheTenantIsEqual(migration);
        assertThat(migration.target.rows("audit")).hasSize(deleted).containsOnly("(-1)");
        assertThat(migration.target.rows("(SELECT id FROM orders WHERE tenant = 1)"))
                .containsExactly("(1)");
        assertThat(migration.target.rows("(SELECT convalidated FROM pg_constraint WHERE contype = 'f')"))
                .containsExactly("(t)");
    }

    @EachRoleAndMode
    void aDeleteThatWouldReachAnotherTenantsRowIsRefused(Role role, Mode mode) {
        Migration migration = tenants(role, mode)
                .onTarget("INSERT INTO orders VALUES (2, 1, 71)")
                .onSource("DELETE FROM users WHERE id = 71");
        migration.failsAndChangesNothing("orders", "71");
        migration
                .both(
                        "ALTER TABLE orders DROP CONSTRAINT bought_by, ADD FOREIGN KEY (buyer) REFERENCES users ON DELETE SET NULL")
                .failsAndChangesNothing("orders", "71");
    }

    @EachRoleAndMode
    void aChangeThatWouldCascadeIntoAnUnselectedTableIsRefused(Role role, Mode mode) {
        Migration.as(role)
                .mode(mode)
                .both("CREATE TABLE t (id int PRIMARY KEY, code text UNIQUE); INSERT INTO t VALUES (1, 'old')")
                .onTarget(
                        "CREATE TABLE mine (code text REFERENCES t (code) ON UPDATE CASCADE ON DELETE CASCADE); INSERT INTO mine VALUES ('old')")
                .onSource("UPDATE t SET code = 'new'")
                .tables("t")
                .failsAndChangesNothing("mine");
    }

    @EachRoleAndMode
    void aRowWhoseParentTheTargetLacksIsRefusedAndNamed(Role role, Mode mode) {
        Migration migration = tenants(role, mode)
                .onSource("INSERT INTO users VALUES (555, 5); INSERT INTO orders VALUES (72, 7, 555)");
        migration.failsAndChangesNothing("orders", "555");
        migration.tables("orders").failsAndChangesNothing("orders", "555", "Select the rows of both tables");
    }

    @EachRoleAndMode
    void aRowThatMeetsAnotherTenantsInAKeyDoesNotReplaceIt(Role role, Mode mode) {
        Migration migration = tenants(role, mode).onSource("INSERT INTO users VALUES (1, 7, 'e')");
        migration.failsAndChangesNothing("users", "outside --where");
        migration
                .onSource("UPDATE users SET id = 72, name = 'c' WHERE id = 1")
                .both("ALTER TABLE users ADD CONSTRAINT one_name UNIQUE (name) DEFERRABLE INITIALLY DEFERRED")
                .failsAndChangesNothing("one_name");
    }

    @EachRoleAndMode
    void writersGoOnWhileWeReadAndASelectedRowThatChangesMeanwhileIsNoticed(Role role, Mode mode) {
        Migration migration = tenants(role, mode)
                .onSource("INSERT INTO orders VALUES (99, 7, 70)")
                .where("tenant = 7 AND public.gate(id)");
        Background copy;
        try (Gate gate = new Gate(migration.source)) {
            copy = gate.stop(migration::run);
            migration.onTarget("""
                    SET lock_timeout = '20s'; INSERT INTO orders VALUES (3, 1, 1);
                    UPDATE users SET name = 'meanwhile' WHERE id = 71; INSERT INTO users VALUES (73, 7, 'meanwhile')""");
        }
        if (copy.succeeds()) {
            assertTheTenantIsEqual(migration);
        } else {
            assertThat(migration.target.rows("orders")).doesNotContain("(99,7,70)");
        }
        assertThat(migration.target.rows("orders")).contains("(3,1,1)");
    }

    @Test
    void writersDoNotWaitForAMaterializedView() {
        Migration migration = tenants(Role.OWNER, Mode.SYNC)
                .both(
                        "CREATE MATERIALIZED VIEW seen AS SELECT bool_and(public.gate(id)), count(*) FROM orders WHERE tenant = 7")
                .onSource("INSERT INTO orders VALUES (99, 7, 70)")
                .tables()
                .where("tenant = 7");
        Background copy;
        try (Gate gate = new Gate(migration.target)) {
            copy = gate.stop(migration::run);
            migration.onTarget("SET lock_timeout = '20s'; INSERT INTO orders VALUES (3, 1, 1)");
        }
        copy.join();
        assertThat(migration.target.rows("seen")).containsExactly("(t,2)");
    }
}
