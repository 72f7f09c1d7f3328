package etlbench.harness;

import static org.assertj.core.api.Assertions.assertThat;

import etlbench.testing.Assume;
import etlbench.testing.Bench;
import etlbench.testing.TestDatabase;
import etlbench.testing.TestServer;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code --sample}: the methods run on the private pair, and never see the user's server. */
class TableSampleIT {
    @TempDir
    Path folder;

    @Test
    void aSampleIsSpreadOverTheTableAndGoneAfterwards() {
        Assume.programs("psql");
        Assume.dumpPrograms();
        String reader = TestServer.source().role("reader", "");
        TestDatabase source = TestServer.source().database().execute("""
                CREATE TYPE hue AS ENUM ('r', 'g');
                CREATE TABLE large (id int PRIMARY KEY, hue hue, twice int GENERATED ALWAYS AS (id * 2) STORED);
                INSERT INTO large SELECT id, 'g' FROM generate_series(1, 200000) id;
                CREATE TABLE shrunk WITH (autovacuum_enabled = off) AS SELECT generate_series(1, 200000) AS id;
                CREATE TABLE "Small one" AS SELECT 1 AS id;
                ANALYZE; DELETE FROM shrunk WHERE id % 10 <> 0;
                GRANT SELECT ON ALL TABLES IN SCHEMA public TO reader""").as(reader);
        Bench bench = new Bench(folder)
                .with("SOURCEDB", source.endpoint().url())
                .with("PGPASSWORD", TestServer.PASSWORD)
                .plugin("looks", """
                        test -z "$PGPASSWORD"
                        echo "$ORIGIN_PORT" > ../../port
                        psql "$SOURCEDB" -XAtc "SELECT count(*), max(id) > 50000 FROM $SOURCE_TABLE" >> ../../seen
                        copy""");
        String[] command = {
            "test-all",
            "--table",
            "large",
            "--table",
            "shrunk",
            "--table",
            "Small one",
            "--sample",
            "10k",
            "--runs",
            "1",
            "--methods",
            "plugins",
            "--only",
            "looks,copy_binary"
        };

        bench.run(command).exits(0);
        assertThat(bench.statuses()).isEqualTo(Map.of("looks", "PASS", "copy_binary", "PASS"));
        assertThat(bench.read("seen")).isEqualTo("10000|t\n10000|t\n1|f\n");
        assertThat(bench.read("port").strip())
                .isNotEqualTo(Integer.toString(source.endpoint().port()));
        assertThat(bench.column("dataset")).containsEntry("looks", "10000 of large+shrunk+\"Small one\"");

        // Had the sample stayed, the next run would find it and say so.
        assertThat(bench.run("test-all", "--table", "absent", "--sample", "5")
                        .exits(2)
                        .err())
                .contains("absent")
                .doesNotContain("Dropped");
    }

    @Test
    void aSampleNeedsATableAndTakesNoTarget() {
        Bench bench = new Bench(folder);
        bench.run("test-all", "--sample", "5").isRefusal("--table");
        bench.run("test-all", "--sample", "5", "--table", "t", "--target", "postgresql://localhost/db")
                .isRefusal("without --target");
        bench.run("test-all", "--sample", "many", "--table", "t").isRefusal("not a number of rows");
    }
}
