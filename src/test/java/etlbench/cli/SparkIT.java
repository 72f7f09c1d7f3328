package etlbench.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import etlbench.files.Folders;
import etlbench.method.BuiltPlugin;
import etlbench.postgres.Endpoints;
import etlbench.testing.Await;
import etlbench.testing.Bench;
import etlbench.testing.TestDatabase;
import etlbench.testing.TestServer;
import etlbench.testing.TestSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** It downloads Spark, so it runs only when {@code -Drivals} is {@code all} or names spark_copy. */
@Timeout(value = 15, unit = TimeUnit.MINUTES)
class SparkIT {
    private static final String TABLE = "CREATE TABLE t (id int, note text)";
    private static final int ROWS = 200_000;

    private static TestSpark spark;
    private static Path build;

    @TempDir
    static Path clusterFolder;

    @TempDir
    Path folder;

    private final TestDatabase source = TestServer.source()
            .database()
            .execute(TABLE + "; INSERT INTO t SELECT g, repeat('n', 100) FROM generate_series(1, " + ROWS + ") g");
    private final TestDatabase target = TestServer.target().database().execute(TABLE);

    @BeforeAll
    static void startCluster() throws IOException {
        assumeTrue(System.getProperty("rivals", "").matches("all|.*spark_copy.*"), "-Drivals does not name spark_copy");
        new Bench(clusterFolder).run("build-all", "--only", "spark_copy").exits(0);
        build = BuiltPlugin.folder("spark_copy").orElseThrow();
        spark = new TestSpark(build, clusterFolder);
        Files.createDirectories(clusterFolder.resolve("events"));
        Folders.replace(clusterFolder.resolve("spark-defaults.conf"), """
                spark.executor.memory 512m
                spark.executor.extraJavaOptions -XX:TieredStopAtLevel=1 -XX:+UseSerialGC
                spark.eventLog.enabled true
                spark.eventLog.compress false
                spark.eventLog.dir %s
                """.formatted(
                        clusterFolder.resolve("events").toUri()));
    }

    @AfterAll
    static void stopCluster() {
        if (spark != null) {
            spark.close();
        }
    }

    private Bench bench() {
        return new Bench(folder)
                .between(source, target)
                .with("SPARK_LOCAL_IP", "127.0.0.1")
                .with("SPARK_CONF_DIR", clusterFolder.toString());
    }

    private long arrived() {
        return target.number("SELECT count(*) FROM t");
    }

    private void assertEachRowArrivedOnce() {
        assertThat(target.text("SELECT count(*) || ' ' || count(DISTINCT id) FROM t"))
                .isEqualTo(ROWS + " " + ROWS);
    }

    @Test
    void anExecutorIsKilledMidRunAndEachRowArrivesOnce() {
        // With no verification, nothing could repair what the tasks got wrong.
        Bench.Running running = bench().start(
                        "copy",
                        "--spark",
                        spark.url(),
                        "--jobs",
                        "2",
                        "--max-rate",
                        "3m",
                        "--no-verify",
                        "--source",
                        source.endpoint().url());
        Await.until(
                "both executors are sending",
                () -> arrived() > 0
                        && target.number(
                                        "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND state = 'active' AND query LIKE 'COPY %'")
                                == 2);
        spark.executors().get(0).destroyForcibly();
        assertThat(arrived()).isLessThan(ROWS);

        Bench.Result result = running.await().exits(0);

        assertThat(result.err()).contains("Lost task").doesNotContain("Trying again");
        assertThat(result.out()).contains("Sent 200,000 rows");
        assertEachRowArrivedOnce();
        // The event log is all that Spark's UI shows.
        assertThat(spark.logs())
                .contains("SparkListenerEnvironmentUpdate", "starting in public.t", "Running task")
                .doesNotContain(TestServer.PASSWORD, "p%40ss", "p@ss");
    }

    @Test
    void aKilledDriversCopyIsContinuedThroughSparkSubmitWithSpeculation() throws Exception {
        Bench.Running running = bench().start("copy", "--spark", "local[2]", "--max-rate", "8m");
        Await.until("some rows have arrived", () -> arrived() > 0);
        running.kill();
        assertThat(arrived()).isLessThan(ROWS);

        ProcessBuilder submit = spark.program(
                "submit",
                "org.apache.spark.deploy.SparkSubmit",
                "--master",
                spark.url(),
                "--properties-file",
                clusterFolder.resolve("spark-defaults.conf").toString(),
                "--conf",
                "spark.speculation=true",
                "--conf",
                "spark.speculation.task.duration.threshold=100ms",
                "--conf",
                "spark.speculation.efficiency.enabled=false",
                "--jars",
                build.resolve("engine/*.jar").toString(),
                build.resolve("bench-spark.jar").toString(),
                "--jobs",
                "1",
                "--max-rate",
                "3m");
        submit.environment().putAll(new Endpoints(source.endpoint(), target.endpoint()).variables());
        int exitCode = submit.start().waitFor();

        String output = Files.readString(clusterFolder.resolve("submit.log"));
        assertThat(exitCode).as(output).isZero();
        assertThat(output)
                .contains("An earlier copy stopped", "Starting task 0.1", "Verified")
                .doesNotContain("p@ss", "p%40ss");
        assertEachRowArrivedOnce();
    }

    @Test
    void aMasterThatIsNoneIsRefused() {
        bench().run("copy", "--spark", "nonsense").isRefusal("Cannot start Spark at nonsense");
        assertThat(target.number("SELECT count(*) FROM pg_namespace WHERE nspname LIKE 'bench%'"))
                .isZero();
    }
}
