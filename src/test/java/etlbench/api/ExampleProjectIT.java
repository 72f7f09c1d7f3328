package etlbench.api;

import static org.assertj.core.api.Assertions.assertThat;

import etlbench.files.Folders;
import etlbench.files.Home;
import etlbench.files.TemporaryFolder;
import etlbench.postgres.Endpoints;
import etlbench.postgres.Programs;
import etlbench.testing.Assume;
import etlbench.testing.Bench;
import etlbench.testing.TestDatabase;
import etlbench.testing.TestServer;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Builds examples/api against the jar and its pom, as a user's Maven would, and runs it. */
class ExampleProjectIT {
    // JUnit's own folder would warn of every link in it.
    @AutoClose
    private final TemporaryFolder folder = TemporaryFolder.create();

    @Test
    void theExampleRunsOnAFewSmallLibraries() throws IOException {
        Path project = folder.resolve("api");
        Path example = Path.of("examples/api");
        for (Path file : Folders.files(List.of(example.resolve("pom.xml"), example.resolve("src")))) {
            Folders.replace(project.resolve(example.relativize(file)), Files.readString(file));
        }
        run(new ProcessBuilder(
                Path.of("mvnw").toAbsolutePath().toString(),
                "--batch-mode",
                "--quiet",
                "-Dmaven.repo.local=" + repositoryWithBench(),
                "--file",
                project.resolve("pom.xml").toString(),
                "compile"));
        assertThat(Folders.files(List.of(project.resolve("target/dependency"))))
                .map(jar -> jar.getFileName().toString().replaceFirst("-\\d.*", ""))
                .containsExactlyInAnyOrder(
                        "bench", "postgresql", "checker-qual", "fastdoubleparser", "jackson-core", "jspecify");

        Assume.dumpPrograms();
        TestDatabase source = TestServer.source()
                .database()
                .execute(
                        "CREATE TABLE readings (id bigserial PRIMARY KEY, sensor integer, at timestamptz, value float8)");
        TestDatabase target = TestServer.target().database();
        ProcessBuilder program = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                "target/classes:target/dependency/*",
                "example.Readings");
        program.environment().putAll(new Endpoints(source.endpoint(), target.endpoint()).variables());
        assertThat(run(program.directory(project.toFile())))
                .contains("Loaded 1440 rows.\nSent 1440 rows.\nEqual: 1440 rows.");
        assertThat(target.rows("readings")).hasSize(1440).isEqualTo(source.rows("readings"));
    }

    /** Links to all that the user's repository has, so that little is downloaded and no bench of ours is left in it. */
    private Path repositoryWithBench() throws IOException {
        Path repository = Files.createDirectory(folder.resolve("repository"));
        try (DirectoryStream<Path> groups = Files.newDirectoryStream(Path.of(System.getProperty("localRepository")))) {
            for (Path group : groups) {
                if (!group.endsWith("etlbench")) {
                    Files.createSymbolicLink(repository.resolve(group.getFileName()), group);
                }
            }
        }
        String version = Bench.version();
        Path artifact = Files.createDirectories(repository.resolve("etlbench/bench/" + version));
        Files.copy(Home.jar(), artifact.resolve("bench-" + version + ".jar"));
        Files.copy(Path.of("pom.xml"), artifact.resolve("bench-" + version + ".pom"));
        return repository;
    }

    private static String run(ProcessBuilder program) {
        Programs.Output output = Programs.run(program);
        assertThat(output.exitCode()).as(output.text()).isZero();
        return output.text();
    }
}
