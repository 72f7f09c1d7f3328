package etlbench.copy;

import static org.assertj.core.api.Assertions.assertThat;

import etlbench.copy.CopyRequest.Mode;
import etlbench.copy.Migration.Role;
import etlbench.local.Cluster;
import etlbench.testing.Bench;
import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Our own work fires none of the target's triggers and rules, and no event trigger unnoticed. */
class TargetTriggersIT {
    private static final String LOGGED_TABLE = """
            CREATE TABLE ddl_log (tag text); CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1);
            CREATE TRIGGER same BEFORE UPDATE ON t FOR EACH ROW EXECUTE FUNCTION suppress_redundant_updates_trigger();
            CREATE FUNCTION log_ddl() RETURNS event_trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO public.ddl_log VALUES (tg_tag); END'""";
    private static final String EVENT_TRIGGER =
            "CREATE EVENT TRIGGER audit ON ddl_command_end EXECUTE FUNCTION log_ddl();";

    @EachRoleAndMode
    void noTriggerOrRuleFiresAndEachKeepsItsState(Role role, Mode mode) {
        Migration migration =
                Migration.as(role).mode(mode).both("""
                        CREATE TABLE t (id int PRIMARY KEY, v text); CREATE TABLE fired (name text);
                        CREATE TABLE p (LIKE t INCLUDING ALL) PARTITION BY RANGE (id); CREATE TABLE p_all PARTITION OF p DEFAULT;
                        INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c'); INSERT INTO p TABLE t""").onSource("""
                        UPDATE t SET v = 'new' WHERE id = 1; DELETE FROM t WHERE id = 2; INSERT INTO t VALUES (4, 'd');
                        TRUNCATE p; INSERT INTO p TABLE t""").both("""
                        CREATE FUNCTION fire() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO public.fired VALUES (tg_name); RETURN NULL; END';
                        CREATE TRIGGER ordinary BEFORE INSERT OR UPDATE OR DELETE ON t FOR EACH ROW EXECUTE FUNCTION fire();
                        CREATE TRIGGER always AFTER INSERT OR UPDATE OR DELETE ON t FOR EACH ROW EXECUTE FUNCTION fire();
                        CREATE TRIGGER replica AFTER INSERT OR UPDATE OR DELETE OR TRUNCATE ON t EXECUTE FUNCTION fire();
                        CREATE TRIGGER disabled AFTER INSERT ON t EXECUTE FUNCTION fire();
                        CREATE TRIGGER emptying BEFORE TRUNCATE ON t EXECUTE FUNCTION fire();
                        CREATE CONSTRAINT TRIGGER late AFTER INSERT ON t INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION fire();
                        CREATE TRIGGER inherited AFTER INSERT OR UPDATE OR DELETE ON p FOR EACH ROW EXECUTE FUNCTION fire();
                        CREATE RULE no_insert AS ON INSERT TO t DO INSTEAD INSERT INTO fired VALUES ('no_insert');
                        CREATE RULE no_update AS ON UPDATE TO t DO INSTEAD NOTHING;
                        CREATE RULE no_delete AS ON DELETE TO t DO INSTEAD NOTHING;
                        ALTER TABLE t ENABLE ALWAYS TRIGGER always, ENABLE REPLICA TRIGGER replica, DISABLE TRIGGER disabled,
                            ENABLE ALWAYS RULE no_update, ENABLE REPLICA RULE no_delete;
                        ALTER TABLE p_all ENABLE ALWAYS TRIGGER inherited""");
        migration.tables("t", "p").runAndCompareDumps();
        assertThat(migration.target.rows("fired")).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"SYNC", "OVERWRITE"})
    void aSuperuserFiresNoEventTrigger(Mode mode) {
        Migration migration = Migration.as(Role.SUPERUSER)
                .onSource(LOGGED_TABLE)
                .onSource(EVENT_TRIGGER)
                .onSource("CREATE TABLE other AS SELECT 1 AS id");
        migration.run();
        migration
                .onSource("INSERT INTO t VALUES (2); CREATE TABLE added AS SELECT 1 AS id")
                .mode(mode)
                .runAndCompareDumps();
    }

    /** A plain owner cannot keep one from firing, and nor can a superuser if it is enabled ALWAYS. */
    @EachRoleAndMode
    void anEventTriggerThatFiresIsNamedAndNoEqualityIsClaimed(Role role, Mode mode, @TempDir Path folder) {
        Migration migration = Migration.as(role).both(LOGGED_TABLE).onSource("INSERT INTO t VALUES (2)");
        String trigger = EVENT_TRIGGER + (role == Role.SUPERUSER ? "ALTER EVENT TRIGGER audit ENABLE ALWAYS" : "");
        migration.source.as(Cluster.USER).execute(trigger);
        Bench.Result result = new Bench(folder)
                .between(migration.source, migration.onTargetAsSuperuser(trigger).target)
                .run("copy", "--" + mode.name().toLowerCase(Locale.ROOT));

        if (migration.target.rows("ddl_log").equals(migration.source.rows("ddl_log")) && result.exitCode() == 0) {
            assertThat(migration.target.rows("t")).containsExactly("(1)", "(2)");
        } else {
            assertThat(result.out() + result.err())
                    .contains("audit", "ddl_log")
                    .doesNotContain("Verified: the target equals");
        }
    }
}
