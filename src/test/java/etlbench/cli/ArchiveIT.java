package etlbench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import etlbench.files.Folders;
import etlbench.files.Home;
import etlbench.postgres.Programs;
import etlbench.testing.Assume;
import etlbench.testing.Await;
import etlbench.testing.Bench;
import etlbench.testing.TestDatabase;
import etlbench.testing.TestServer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** The archive, unpacked as users unpack it. .ci/from-archive.sh runs a whole benchmark from it. */
class ArchiveIT {
    @TempDir
    static Path unpacked;

    private static Path home;
    private static Map<Path, FileTime> asUnpacked;

    @TempDir
    Path folder;

    @BeforeAll
    static void unpack() throws IOException {
        home = unpack("my tools, 100%");
        asUnpacked = times();
    }

    @AfterAll
    static void nothingWasWrittenIntoIt() throws IOException {
        if (home != null) {
            assertThat(times()).isEqualTo(asUnpacked);
        }
    }

    @Test
    void itHoldsEachJarOnceAndEveryPlugin() {
        assertThat(Folders.files(List.of(home.resolve("lib"))))
                .map(Path::getFileName)
                .doesNotHaveDuplicates();
        assertThat(Folders.files(List.of(home)))
                .map(file -> home.relativize(file).toString())
                .contains("LICENSE", "mvnw", ".mvn/Download.java", "docs/installing.md", "examples/api/pom.xml")
                .contains("terraform/create-databases.sh", "terraform/terraform.tfvars.example");
        assertThat(methods(installed())).contains("psql_pipe").isEqualTo(methods(new Bench(folder)));
        assertThat(installed().run("--version").exits(0).out())
                .isEqualTo(home.getFileName().toString().replaceFirst("-", " ") + "\n");
    }

    @Test
    void twoInstallationsThatShareACacheEachStartFromTheirOwnClassArchive() throws IOException {
        String table = "CREATE TABLE t (id int);";
        TestDatabase source = TestServer.source().database().execute(table + "INSERT INTO t VALUES (1), (2)");
        TestDatabase target = TestServer.target().database().execute(table);
        Path cache = unpacked.resolve("the cache");
        List<Bench> both = List.of(installed(), new Bench(folder));
        for (Bench bench : both) {
            bench.between(source, target).with("XDG_CACHE_HOME", cache.toString());
            target.execute("TRUNCATE t");
            bench.run("copy", "--table", "t").exits(0);
            assertThat(target.rows("t")).containsExactly("(1)", "(2)");
        }
        Await.until("both archives are made", () -> countOf(".jsa", cache) == 2 && countOf(".txt", cache) == 0);

        for (Bench bench : both) {
            // Unlike JAVA_TOOL_OPTIONS, this comes after the options that turn the log off.
            bench.with("_JAVA_OPTIONS", "-Xlog:class+load");
            assertThat(bench.run("copy", "--table", "t").exits(0).out())
                    .contains("etlbench.copy.Planner source: shared objects file")
                    .contains("org.postgresql.Driver source: shared objects file");
        }
    }

    @Test
    void pluginsBuildIntoTheCacheAndReportsGoWhereTheUserIs() {
        Assume.programs("psql");
        Bench bench = installed()
                .between(TestServer.source().database(), TestServer.target().database())
                .plugin(
                        "compiled",
                        "test -s \"$BUILD_DIR/bench.jar\"; test -s \"$BUILD_DIR/postgresql.jar\"; copy",
                        "build: [sh, -c, 'cp \"$BENCH_JAR\" \"$BENCH_ENGINE_LIBRARIES/postgresql.jar\" \"$BUILD_DIR\"']");
        bench.run("seed-data", "--dataset", "1k").exits(0);
        bench.run("test-all", "--dataset", "1k", "--runs", "1", "--methods", "plugins", "--only", "compiled,psql_pipe")
                .exits(0);
        assertThat(bench.statuses()).isEqualTo(Map.of("compiled", "PASS", "psql_pipe", "PASS"));
    }

    @Test
    void theManualHasEveryCommandWithItsFlagsAndAnExample() throws IOException {
        String page = Files.readString(home.resolve("share/man/man1/bench.1"))
                .replace("\\&", "")
                .replace("\\-", "-");
        for (CommandLine command :
                HelpTest.withSubcommands(Main.withEveryCommand()).skip(1).toList()) {
            String name = command.getCommandSpec().qualifiedName();
            String section = page.split("\\.SS " + name + "\n")[1].split("\n\\.S[SH] ")[0];
            assertThat(section.split("Example:")[1]).contains(name);
            command.getCommandSpec().options().stream()
                    .filter(option -> !option.hidden() && !option.inherited())
                    .forEach(option ->
                            assertThat(page.split("\\.SS")[0] + section).contains(option.longestName()));
        }
    }

    @Test
    void theShellCompletesCommandsAndFlags() {
        Assume.programs("bash");
        assertThat(completed("bench test-a")).isEqualTo("test-all");
        assertThat(completed("bench copy --dry")).isEqualTo("--dry-run");
        assertThat(completed("bench csv tra")).isEqualTo("transform");
    }

    private static String completed(String typed) {
        String script = """
                source "$0"
                COMP_LINE=$1 COMP_WORDS=($1)
                COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
                _complete_bench 2> /dev/null
                echo "${COMPREPLY[@]}"
                """;
        return Programs.run(new ProcessBuilder(
                        "bash",
                        "-c",
                        script,
                        home.resolve("share/bash-completion/completions/bench").toString(),
                        typed))
                .text();
    }

    /** Through a relative link. */
    private Bench installed() {
        return new Bench(folder).from(unpacked.resolve("link"));
    }

    private static List<String> methods(Bench bench) {
        return bench.run("list")
                .exits(0)
                .out()
                .lines()
                .map(line -> line.split(" ")[0])
                .toList();
    }

    private static long countOf(String suffix, Path cache) {
        return Arrays.stream(cache.resolve("bench/classes").toFile().listFiles())
                .flatMap(archives -> Arrays.stream(archives.list()))
                .filter(name -> name.endsWith(suffix))
                .count();
    }

    private static Path unpack(String name) throws IOException {
        String release = "bench-" + Bench.version();
        Optional<File> archive = Arrays.stream(new File("target").listFiles())
                .filter(file -> file.getName().matches(release + "-.*\\.tar\\.gz"))
                .filter(file -> file.lastModified() >= Home.jar().toFile().lastModified())
                .findFirst();
        Assume.available(archive.isPresent(), "a quick build makes no archive");
        Path place = Files.createDirectory(unpacked.resolve(name));
        Programs.Output output = Programs.run(
                new ProcessBuilder("tar", "-xzf", archive.orElseThrow().toString(), "-C", place.toString()));
        assertThat(output.exitCode()).as(output.text()).isZero();
        Files.createSymbolicLink(unpacked.resolve("link"), Path.of(name, release, "bin/bench"));
        return place.resolve(release);
    }

    private static Map<Path, FileTime> times() throws IOException {
        Map<Path, FileTime> times = new HashMap<>();
        try (Stream<Path> tree = Files.walk(home)) {
            for (Path path : tree.toList()) {
                times.put(path, Files.getLastModifiedTime(path));
            }
        }
        return times;
    }
}
