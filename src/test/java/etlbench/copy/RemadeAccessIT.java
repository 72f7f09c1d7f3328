package etlbench.copy;

import static org.assertj.core.api.Assertions.assertThat;

import etlbench.copy.CopyRequest.Mode;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Who may use a table after a copy has dropped it and made it anew. */
class RemadeAccessIT {
    private final Migration migration = new Migration();

    @BeforeEach
    void createTable() {
        Mirrors.prepareServers();
        migration.both("""
                        CREATE TABLE t (id serial PRIMARY KEY, name text, old int); INSERT INTO t (name) VALUES ('ann');
                        CREATE VIEW names AS SELECT name FROM t;
                        CREATE FUNCTION name_of(t) RETURNS text SECURITY DEFINER LANGUAGE sql AS 'SELECT $1.name'""").onSource("ALTER TABLE t DROP old, ADD new int");
    }

    private List<String> access() {
        return migration.dump("--schema-only").stream()
                .flatMap(String::lines)
                .filter(line -> line.matches("(GRANT|REVOKE|.* OWNER TO) .*") && !line.contains("(old)"))
                .sorted()
                .toList();
    }

    @ParameterizedTest
    @EnumSource(names = {"MIRROR", "MIRROR_SYNC", "OVERWRITE"})
    void withNoOwnerTheTargetKeepsItsOwnersAndGrants(Mode mode) {
        migration.keepAccess = false;
        migration.onSource("GRANT ALL ON t TO bob").onTarget("""
                ALTER TABLE t OWNER TO keeper; GRANT INSERT, SELECT (name, old) ON t TO alice; GRANT USAGE ON t_id_seq TO alice;
                ALTER VIEW names OWNER TO alice; REVOKE ALL ON FUNCTION name_of FROM PUBLIC;
                ALTER FUNCTION name_of OWNER TO keeper; ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO bob""");
        List<String> before = access();
        migration.mode(mode).runAndCompare("t");
        assertThat(access()).isEqualTo(before).anyMatch(line -> line.contains("t_id_seq TO alice"));
    }

    @Test
    void onlyAMirrorOpensItToMoreReaders() {
        migration
                .onTarget("ALTER TABLE t ENABLE ROW LEVEL SECURITY; CREATE POLICY few ON t USING (id < 0)")
                .onSource("GRANT SELECT ON names TO bob")
                .mode(Mode.OVERWRITE)
                .isRefused(
                        "public.t would be made anew with the source's row-level security",
                        "public.names would be made anew with the source's grants");
        migration
                .onSource("ALTER TABLE t ENABLE ROW LEVEL SECURITY; CREATE POLICY few ON t USING (id < 0)")
                .onTarget("GRANT SELECT ON names TO bob")
                .runAndCompareDumps();
    }
}
