package etlbench.copy;

import static org.assertj.core.api.Assertions.assertThat;

import etlbench.copy.CopyRequest.Mode;
import etlbench.copy.Migration.Role;
import org.junit.jupiter.api.Test;

/** Grants on the server's own objects and on those of extensions. */
class BuiltInGrantsIT {
    @Test
    void aCopyBringsThemASyncNamesThemAndAMirrorChangesThem() {
        Migration migration = new Migration().onSource("""
                CREATE EXTENSION citext; CREATE TABLE t (id int);
                REVOKE EXECUTE ON FUNCTION citext_hash(citext) FROM PUBLIC; GRANT SELECT ON pg_statistic TO pg_monitor""");
        assertThat(migration.runAndCompareDumps().differences()).isEmpty();
        migration
                .onSource("GRANT SELECT ON pg_statistic TO pg_monitor WITH GRANT OPTION")
                .onTarget("GRANT EXECUTE ON FUNCTION citext_hash(citext), pg_read_file(text) TO PUBLIC");
        assertThat(migration.mode(Mode.SYNC).run().differences())
                .hasSize(3)
                .isEqualTo(migration.verification().differences());
        migration.mode(Mode.MIRROR_SYNC).run();
        assertThat(migration.target.rows("""
                (SELECT has_function_privilege('pg_monitor', 'citext_hash(citext)', 'EXECUTE'), has_function_privilege('pg_monitor', 'pg_read_file(text)', 'EXECUTE'),
                        has_table_privilege('pg_monitor', 'pg_statistic', 'SELECT WITH GRANT OPTION'))""")).containsExactly("(f,f,t)");
    }

    @Test
    void aMirrorThatCannotChangeOneChangesNoRowEither() {
        Migration.as(Role.OWNER)
                .mode(Mode.MIRROR_SYNC)
                .both("CREATE TABLE t (id int); INSERT INTO t VALUES (1)")
                .onSource("UPDATE t SET id = 2")
                .onTargetAsSuperuser("REVOKE EXECUTE ON FUNCTION pg_sleep_for(interval) FROM PUBLIC")
                .failsAndChangesNothing("pg_sleep_for", "rolled back", "--no-owner");
    }
}
