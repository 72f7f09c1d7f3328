package etlbench.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import etlbench.local.Installation;
import etlbench.postgres.Programs;
import etlbench.testing.Assume;
import etlbench.testing.Bench;
import etlbench.testing.TestDatabase;
import etlbench.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Follows docs/aurora.md on a local server that is set up as Aurora is. The module's own files create the databases and
 * give the outputs; only those that describe AWS are left out, so no provider is loaded.
 */
class AuroraIT {
    private static final String PASSWORD = "OnlyLettersAndDigits0123456789ab";

    // In the template, so that both databases have it. RDS also grants its administrators some of the catalog's
    // functions.
    private static final String AS_AURORA = """
            CREATE ROLE rds_superuser IN ROLE pg_monitor, pg_signal_backend;
            CREATE ROLE bench LOGIN CREATEDB CREATEROLE PASSWORD '%s' IN ROLE rds_superuser;
            GRANT EXECUTE ON FUNCTION pg_stat_reset() TO rds_superuser;
            DO $$ DECLARE refused regprocedure; BEGIN
                FOR refused IN SELECT oid FROM pg_proc WHERE proname ~ '^pg_(current_wal|stat_get_wal$|ls_waldir|control_checkpoint)' LOOP
                    EXECUTE format('REVOKE ALL ON FUNCTION %%s FROM PUBLIC, pg_monitor', refused);
                END LOOP;
            END $$""".formatted(PASSWORD);

    @TempDir
    static Path temporary;

    private static Path folder;
    private static TestDatabase target;

    @BeforeAll
    static void createTheClusterAndTheSettings() throws IOException {
        Assume.programs("tofu", "psql", "openssl");
        Assume.dumpPrograms();
        TestServer server = TestServer.named("aurora", Installation::preferred);
        new TestDatabase(server.admin().endpoint().withDatabase("template1")).execute(AS_AURORA);
        server.admin().execute("CREATE DATABASE rdsadmin");
        server.admin().execute("REVOKE ALL ON DATABASE rdsadmin FROM PUBLIC");
        target = new TestDatabase(server.admin().endpoint().withDatabase("target"));

        folder = temporary.resolve("my work");
        Path module = Files.createDirectories(folder.resolve("terraform"));
        Files.copy(server.requireTls(), module.resolve("global-bundle.pem"));
        for (String file : List.of("databases.tf", "create-databases.sh", "outputs.tf")) {
            Files.copy(Path.of("terraform", file), module.resolve(file));
        }
        Files.writeString(
                module.resolve("cluster.tf"), """
                locals {
                  cluster = {
                    identity = "local", endpoint = "localhost", reader_endpoint = "localhost", port = %d
                    username = "bench", password = sensitive("%s"), certificate = abspath("global-bundle.pem")
                  }
                }
                """.formatted(target.endpoint().port(), PASSWORD));
        // The second time, the databases are there already.
        Programs.Output applied = shell("cd terraform && tofu init && tofu apply -auto-approve"
                + " && tofu apply -auto-approve -replace=terraform_data.databases");
        assertThat(applied.exitCode()).as(applied.text()).isZero();
        assertThat(applied.text()).doesNotContain(PASSWORD);
        assertThat(shell(documentedLine()).exitCode()).isZero();
        new Bench(folder).run("seed-data", "--dataset", "100k").exits(0);
    }

    @Test
    void theSettingsArePrivateAndReplaceNoOthers() throws IOException {
        assertThat(Files.getPosixFilePermissions(folder.resolve(".env")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertThat(shell(documentedLine()).exitCode()).isNotZero();
    }

    @Test
    void theServerTakesOnlyTls() {
        new Bench(folder)
                .with("PGPASSWORD", PASSWORD)
                .run(
                        "verify",
                        "--target",
                        "postgresql://bench@" + target.endpoint().address() + "/target?sslmode=disable")
                .isRefusal("pg_hba.conf");
    }

    @Test
    void aCopyArrivesAndIsVerified() {
        Bench bench = new Bench(folder);
        bench.run("copy").exits(0);
        assertThat(bench.run("verify").exits(0).out()).contains("Equal: 100,000 rows");
        assertThat(target.number("SELECT count(*) FROM os_open_uprn_100k")).isEqualTo(100_000);
    }

    @Test
    void aBenchmarkPassesAndShowsWhatItCannotMeasureAsAbsent() {
        Bench bench = new Bench(folder);
        bench.run("test-all", "--dataset", "100k", "--runs", "1", "--only", "copy_parallel,pg_dump_restore,psql_pipe")
                .exits(0);
        assertThat(bench.statuses().values()).containsExactly("PASS", "PASS", "PASS");

        JsonNode trial = bench.trials("copy_parallel").get(0);
        for (String figure : List.of("wal_bytes", "source_cpu_seconds", "target_cpu_seconds")) {
            assertThat(trial.hasNonNull(figure)).as(figure).isFalse();
        }
        for (String column : List.of("wal_bytes", "source_cpu_s", "target_cpu_s")) {
            assertThat(bench.column(column).values()).as(column).containsOnly("");
        }
        assertThat(bench.read("benchmark_report.txt"))
                .containsPattern("Source CPU: +N/A\n +Target CPU: +N/A\n +Target WAL: +N/A");
        assertThat(bench.read("benchmark_report.html")).contains("own CPU time").doesNotContain("Where the CPU went");
        assertThat(bench.read("benchmark_report.md")).doesNotContain("WAL", "Target CPU");
        for (String report : List.of("txt", "md", "html", "csv")) {
            assertThat(bench.read("benchmark_report." + report)).doesNotContain(PASSWORD);
        }
        assertThat(target.texts("SELECT datname FROM pg_database WHERE datname LIKE 'bench%'"))
                .isEmpty();
    }

    private static String documentedLine() throws IOException {
        return Files.readAllLines(Path.of("docs/aurora.md")).stream()
                .filter(line -> line.contains("> .env"))
                .findFirst()
                .orElseThrow();
    }

    private static Programs.Output shell(String command) {
        ProcessBuilder shell = new ProcessBuilder("sh", "-c", command).directory(folder.toFile());
        shell.environment().keySet().removeIf(name -> name.matches("(PG|TF_).*"));
        shell.environment().put("TF_CLI_CONFIG_FILE", "/dev/null");
        return Programs.run(shell);
    }
}
