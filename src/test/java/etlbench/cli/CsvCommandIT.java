package etlbench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import etlbench.files.Folders;
import etlbench.testing.Bench;
import etlbench.testing.TestDatabase;
import etlbench.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CsvCommandIT {
    // The start of the SHA-256 of "products.csv".
    private static final String HASH = "a024c7dd04060cc2";

    private Path folder;
    private Bench bench;

    @BeforeEach
    void start(@TempDir Path temporary) throws IOException {
        folder = temporary;
        bench = new Bench(folder);
        Files.copy(Path.of("examples/products.csv"), folder.resolve("products.csv"));
        Files.copy(Path.of("examples/schema.yaml"), folder.resolve("schema.yaml"));
    }

    @Test
    void scaleEtlsCommandsRunFromPartitionToClean() {
        TestDatabase database = TestServer.target()
                .database()
                .execute("CREATE TABLE products (id text, name text, price int, weight real, in_stock bool)");
        database.endpoint().libpqVariables().forEach(bench::with);
        csv("partition", "--partition-size", "3").exits(0);
        assertThat(bench.read("partitions/" + HASH + ".json")).isEqualTo("""
                {"total_rows":4,"partition_size":3,"partitions":[{"start":0,"end":80},{"start":80,"end":111}]}
                """);
        assertThat(csv("view", "--partition", "2").exits(0).out()).isEqualTo("a3,\"Saw\nwith a case\",25,,false\n");
        csv("view", "--partition", "3").isRefusal("only 2 partitions");

        csv("transform", "--segment-size", "1", "--batch-size", "1", "--delimiter", ",")
                .exits(0);
        assertThat(segments()).containsExactly("1/1.csv", "1/2.csv", "2/1.csv");
        csv(
                        "load",
                        "--pool-size",
                        "2",
                        "--script-path",
                        Path.of("examples/load-segment.sh").toAbsolutePath().toString())
                .exits(0);
        assertThat(database.texts("SELECT name FROM products ORDER BY id"))
                .containsExactly("Nail, 2\"", "Hammer", "Saw\nwith a case");

        csv("clean").exits(0);
        assertThat(Folders.files(List.of(folder.resolve("output"), folder.resolve("partitions"))))
                .isEmpty();
    }

    @Test
    void loadPassesPathsUntouchedAndNamesWhatFailed() throws IOException {
        String output = "out $(touch hacked); 'x'";
        csv("transform", "--segment-size", "1", "--transform-type", "json", "--output-dir", output)
                .exits(0);
        Path script = Files.writeString(
                folder.resolve("load.sh"), "#!/bin/sh\necho \"$# $1\" >> seen\n! grep -q Hammer \"$1\"\n");
        csv("load", "--script-path", "load.sh").isRefusal("chmod +x");
        script.toFile().setExecutable(true);
        String batch = output + "/" + HASH + "/1/";
        assertThat(csv("load", "--script-path", "load.sh", "--output-dir", output, "--pool-size", "1")
                        .exits(1)
                        .err())
                .contains("1 of 3 segments", batch + "2.json (exit code 1)")
                .doesNotContain("1.json");
        assertThat(bench.read("seen").lines())
                .containsExactly("1 " + batch + "1.json", "1 " + batch + "2.json", "1 " + batch + "3.json");
        assertThat(folder.resolve("hacked")).doesNotExist();
    }

    @Test
    void onlyOurOwnSegmentsAreReplacedOrRemoved() {
        Folders.replace(folder.resolve("output/" + HASH + "/1/notes.txt"), "mine");
        Folders.replace(folder.resolve("output/" + HASH + "/1/1.json"), "mine");
        csv("transform", "--segment-size", "1").exits(0);
        csv("transform").exits(0);
        assertThat(segments()).containsExactly("1/1.csv", "1/1.json", "1/notes.txt");

        csv("clean").exits(0);
        assertThat(segments()).containsExactly("1/1.json", "1/notes.txt");
        assertThat(bench.read("output/" + HASH + "/1/1.json")).isEqualTo("mine");
    }

    @Test
    void aSearchReplacesItsOwnOutputAndNothingElse() {
        csv("search", "--pattern", "Saw").exits(0);
        assertThat(csv("search", "--pattern", "-high").exits(0).out()).startsWith("0 matching rows");
        assertThat(csv("search", "--pattern", "e").exits(0).out()).startsWith("3 matching rows");
        assertThat(bench.read("matches.csv")).isEqualTo(bench.read("products.csv"));
        assertThat(csv("search", "--pattern", "e", "--output", "/dev/stdout")
                        .exits(0)
                        .out())
                .isEqualTo(bench.read("products.csv"));
        csv("search", "--pattern", "e", "--output", "schema.yaml").isRefusal("--overwrite");
        csv("search", "--pattern", "e", "--output", "./products.csv", "--overwrite")
                .isRefusal("the file that is searched");
    }

    @Test
    void withNoHeaderTheSchemaNamesTheColumns() {
        Folders.replace(folder.resolve("products.csv"), "a\tb\t1\t2\ttrue\n");
        csv("search", "--pattern", "b", "--no-header", "--delimiter", "\\t").exits(0);
        assertThat(bench.read("matches.csv")).isEqualTo("id,name,price,weight,in_stock\na,b,1,2,true\n");
    }

    @Test
    void whatScaleEtlLeftNeitherStopsAScriptNorIsLost() {
        String manifest = "partitions/" + HASH + ".json";
        String theirs = "{\"total_rows\":4,\"partition_size\":9,\"partitions\":[{\"start\":0,\"end\":111}]}";
        Folders.replace(folder.resolve(manifest), theirs);
        Folders.replace(folder.resolve("output/" + HASH + "/1/1.csv"), "first");
        Folders.replace(folder.resolve("output/" + HASH + "/7/1.csv"), "stale");
        Folders.replace(folder.resolve("matches.csv"), "id,name,price,weight,in_stock\nold");
        assertThat(csv("clean").exits(0).out()).contains("Kept", manifest);
        csv("partition").exits(0);
        csv("partition").exits(0);
        csv("transform").exits(0);
        csv("search", "--pattern", "Saw").exits(0);
        assertThat(segments()).containsExactly("1/1.csv");
        assertThat(bench.read("matches.csv")).contains("Saw");
        csv("clean").exits(0);
        assertThat(Folders.files(List.of(folder.resolve("partitions"))))
                .singleElement()
                .satisfies(kept -> assertThat(kept).hasContent(theirs));
        assertThat(bench.read("output/." + HASH + ".kept-1/1/1.csv.kept")).isEqualTo("first");
        assertThat(bench.read("output/." + HASH + ".kept-1/7/1.csv.kept")).isEqualTo("stale");
        assertThat(bench.read("matches.csv.kept-1")).endsWith("old");
    }

    private Bench.Result csv(String... arguments) {
        return bench.run(Stream.of(List.of("csv"), List.of(arguments), List.of("--file-path", "products.csv"))
                .flatMap(List::stream)
                .toArray(String[]::new));
    }

    private List<String> segments() {
        Path output = folder.resolve("output").resolve(HASH);
        return Folders.files(List.of(output)).stream()
                .map(file -> output.relativize(file).toString())
                .toList();
    }
}
