package etlbench.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import etlbench.files.Folders;
import etlbench.local.Cluster;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A real standalone Spark cluster on loopback: a master, and two workers with one core each. */
public final class TestSpark implements AutoCloseable {
    private final Path build;
    private final Path folder;
    private final String url;
    private final List<Process> daemons = new ArrayList<>();

    /** @param build that of the plugin spark_copy, which has Spark's jars */
    public TestSpark(Path build, Path folder) throws IOException {
        this.build = build;
        this.folder = folder;
        String port = Integer.toString(Cluster.freePort());
        this.url = "spark://127.0.0.1:" + port;
        Files.createDirectories(folder.resolve("home"));
        Files.createSymbolicLink(folder.resolve("home/jars"), build.resolve("spark/jars"));
        start("master", "org.apache.spark.deploy.master.Master", "--port", port, "--webui-port", "0");
        Await.until("the master is up", () -> logs().contains("ALIVE"));
        // Spark speculates only on another host, which it tells by the name.
        for (String name : List.of("127.0.0.1", "localhost")) {
            start(
                    name,
                    "org.apache.spark.deploy.worker.Worker",
                    "--host",
                    name,
                    "--cores",
                    "1",
                    "--memory",
                    "1g",
                    "--webui-port",
                    "0",
                    "--work-dir",
                    folder.resolve(name).toString(),
                    url);
        }
        Await.until(
                "both workers have joined", () -> logs().split("Successfully registered with master", -1).length == 3);
    }

    public String url() {
        return url;
    }

    /** The processes that the workers have started for a job. */
    public List<ProcessHandle> executors() {
        return daemons.stream().flatMap(Process::children).toList();
    }

    /** Starts one of Spark's programs as its script would, with its output among the {@link #logs}. */
    public ProcessBuilder program(String name, String... arguments) {
        ProcessBuilder builder = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:SharedArchiveFile=" + build.resolve("spark.jsa"),
                "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
                "--add-opens=java.base/java.nio=ALL-UNNAMED",
                "-Dspark.master.rest.enabled=false",
                "-cp",
                build.resolve("spark/jars/*").toString());
        builder.command().addAll(List.of(arguments));
        builder.environment()
                .putAll(Map.of(
                        "SPARK_HOME", folder.resolve("home").toString(),
                        "SPARK_SCALA_VERSION", "2.13",
                        "SPARK_LOCAL_IP", "127.0.0.1",
                        "SPARK_LOCAL_HOSTNAME", "127.0.0.1",
                        "SPARK_LOCAL_DIRS", folder.resolve("scratch").toString()));
        return builder.directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve(name + ".log").toFile());
    }

    /** All that the cluster has written: the daemons' logs and the executors'. */
    public String logs() {
        StringBuilder text = new StringBuilder();
        try {
            for (Path file : Folders.files(List.of(folder))) {
                if (file.getFileName().toString().matches(".*\\.log|stderr|stdout|events_.*")) {
                    text.append(Files.readString(file, ISO_8859_1));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    private void start(String name, String... arguments) throws IOException {
        daemons.add(program(name, arguments).start());
    }

    @Override
    public void close() {
        List<ProcessHandle> executors = executors();
        daemons.forEach(daemon -> daemon.destroyForcibly().onExit().join());
        executors.forEach(ProcessHandle::destroyForcibly);
    }
}
