package etlbench.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import de.siegmar.fastcsv.reader.CsvReader;
import etlbench.files.Folders;
import etlbench.files.Home;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.JarFile;

/** Runs the real launcher in a folder, as a user would, with none of this machine's connection settings. */
public final class Bench {
    /** How a command ended. */
    public record Result(int exitCode, String out, String err) {
        public Result exits(int expected) {
            assertThat(exitCode).as(out + err).isEqualTo(expected);
            assertThat(out + err).doesNotContain("\tat ").doesNotContain(TestServer.PASSWORD);
            return this;
        }

        /** Exit code 2, with a message that names the cause. */
        public void isRefusal(String... words) {
            exits(2);
            assertThat(err.substring(err.indexOf("bench: "))).contains(words);
        }
    }

    /** A command that is under way. */
    public record Running(Process process, Path out, Path err) {
        public Result await() {
            try {
                return new Result(process.waitFor(), Files.readString(out), Files.readString(err));
            } catch (IOException | InterruptedException e) {
                throw new AssertionError(e);
            }
        }

        public Result kill() {
            process.destroyForcibly();
            return await();
        }
    }

    private final Path folder;
    private final Map<String, String> variables = new HashMap<>();
    private Path launcher = Path.of("bench").toAbsolutePath();
    private File input = new File("/dev/null");

    public Bench(Path folder) {
        this.folder = folder;
    }

    public Bench with(String variable, String value) {
        variables.put(variable, value);
        return this;
    }

    /** The version that was built. A package that also has tests does not know it. */
    public static String version() throws IOException {
        try (JarFile jar = new JarFile(Home.jar().toFile())) {
            return jar.getManifest().getMainAttributes().getValue("Implementation-Version");
        }
    }

    /** Starts another installation than the checkout. */
    public Bench from(Path otherLauncher) {
        launcher = otherLauncher;
        return this;
    }

    /** Gives commands this file as their standard input. */
    public Bench reading(Path file) {
        input = file.toFile();
        return this;
    }

    public Bench between(TestDatabase source, TestDatabase target) {
        return with("SOURCEDB", source.endpoint().url())
                .with("TARGETDB", target.endpoint().url());
    }

    public Result run(String... arguments) {
        return start(arguments).await();
    }

    public Running start(String... arguments) {
        ProcessBuilder builder = new ProcessBuilder(launcher.toString());
        builder.command().addAll(List.of(arguments));
        builder.environment().keySet().removeIf(name -> name.matches("(PG|ORIGIN_|TARGET|SOURCE).*"));
        builder.environment().putAll(variables);
        try {
            Path out = Files.createTempFile(folder, "out", ".txt");
            Path err = Files.createTempFile(folder, "err", ".txt");
            builder.directory(folder.toFile())
                    .redirectInput(input)
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile());
            return new Running(builder.start(), out, err);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Writes a plugin into {@code plugins/} that runs a shell script. */
    public Bench plugin(String name, String script, String... manifestLines) {
        Path plugin = folder.resolve("plugins").resolve(name);
        Folders.replace(
                plugin.resolve("method.yaml"),
                "description: a test\nrun: [sh, run.sh]\n" + String.join("\n", manifestLines));
        Folders.replace(plugin.resolve("run.sh"), """
                set -e
                on_source() { psql "$SOURCEDB" -Xq -v ON_ERROR_STOP=1 -c "$1"; }
                on_target() { psql "$TARGETDB" -Xq -v ON_ERROR_STOP=1 -c "$1"; }
                copy() { on_source "COPY $SOURCE_TABLE TO STDOUT" | on_target "COPY $TARGET_TABLE FROM STDIN"; }
                """ + script + "\n");
        return this;
    }

    public String read(String file) {
        try {
            return Files.readString(folder.resolve(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The newest JSON file. */
    public JsonNode results() {
        try {
            return new ObjectMapper().readTree(read("results/latest.json"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public List<JsonNode> trials(String method) {
        return results()
                .get("methods")
                .valueStream()
                .filter(result -> result.get("name").asText().equals(method))
                .flatMap(result -> result.get("trials").valueStream())
                .toList();
    }

    /** Each method's newest status in the CSV file. */
    public Map<String, String> statuses() {
        return column("status");
    }

    /** Each method's newest value in a column of the CSV file. */
    public Map<String, String> column(String name) {
        Map<String, String> values = new TreeMap<>();
        CsvReader.builder()
                .ofNamedCsvRecord(read("benchmark_report.csv"))
                .forEach(row -> values.put(row.getField("method"), row.getField(name)));
        return values;
    }
}
