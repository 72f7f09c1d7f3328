package etlbench.copy;

import static org.assertj.core.api.Assertions.assertThat;

import etlbench.copy.CopyRequest.Mode;
import etlbench.copy.Migration.Role;
import etlbench.testing.Bench;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Partitions that come or go between two refreshes. */
class PartitionChangesIT {
    private static final String TABLES = """
            CREATE TABLE p (id int PRIMARY KEY) PARTITION BY RANGE (id); CREATE TABLE p1 PARTITION OF p FOR VALUES FROM (0) TO (10);
            CREATE TABLE r (id int REFERENCES p); INSERT INTO p VALUES (1); INSERT INTO r VALUES (1);""";

    @EachRoleAndMode
    void rowsMayReferToANewPartition(Role role, Mode mode) {
        Migration migration = Migration.as(role).mode(mode).both(TABLES).onSource("""
                CREATE TABLE p2 PARTITION OF p FOR VALUES FROM (10) TO (20); CREATE TABLE rest PARTITION OF p DEFAULT;
                INSERT INTO p VALUES (15), (25); INSERT INTO r VALUES (15), (25)""");
        migration.runAndCompareDumps();
        migration.mode(mode == Mode.SYNC ? Mode.MIRROR_SYNC : Mode.MIRROR).onSource("""
                DELETE FROM r WHERE id = 25; DELETE FROM p WHERE id = 25; CREATE TABLE p3 PARTITION OF p FOR VALUES FROM (20) TO (30);
                INSERT INTO p VALUES (25); INSERT INTO r VALUES (25)""");
        migration.runAndCompareDumps();
    }

    @Test
    void aPartitionThatOnlyTheTargetHasIsNamedBeforeItsRowsGoAndAnExcludedOneKeepsThem(@TempDir Path folder) {
        Migration migration = new Migration()
                .mode(Mode.SYNC)
                .both(TABLES)
                .onTarget(
                        "CREATE TABLE archive PARTITION OF p FOR VALUES FROM (-10) TO (0); INSERT INTO p VALUES (-1)");
        migration.excluding(List.of("archiv*"), List.of()).isRefused("public.p", "partitions that are left out");
        assertThat(new Bench(folder)
                        .between(migration.source, migration.target)
                        .run("copy", "--sync")
                        .exits(0)
                        .err())
                .contains("partitions that only the target has: public.archive");
    }
}
