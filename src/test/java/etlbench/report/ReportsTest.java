package etlbench.report;

import static org.assertj.core.api.Assertions.assertThat;

import etlbench.files.Folders;
import etlbench.results.MethodResult;
import etlbench.results.Results;
import etlbench.results.Standing;
import etlbench.results.Status;
import etlbench.results.Trial;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReportsTest {
    private static final Path GOLDEN = Path.of("src/test/resources/golden");

    private static MethodResult method(String name, Status status, int mebibytes, double... seconds) {
        List<Trial> trials = IntStream.range(0, seconds.length)
                .mapToObj(index -> new Trial(
                        index + 1,
                        status,
                        seconds[index],
                        (long) mebibytes << 20,
                        List.of(1L << 20, (long) mebibytes << 20),
                        0.5,
                        null,
                        1.25,
                        3L << 20,
                        32_610_714L,
                        1000,
                        status.failed() ? 999L : 1000L,
                        65536L,
                        status.failed() ? List.of("public.t has 999 of 1,000 rows") : List.of(),
                        null))
                .toList();
        return new MethodResult(
                name, "a method", null, List.of(), false, 3, seconds.length == 0 ? status : null, trials, null);
    }

    private static Results results(String startedAt) {
        Results.Server server = new Results.Server("me@localhost:5432/db", "18.1", Map.of("fsync", "on"));
        return new Results(
                1,
                startedAt,
                "1.0.0",
                new Results.Machine("Linux", "A processor", 2, 8L << 30, "Java 17"),
                server,
                server,
                new Results.Input("1k", "generated", List.of("t"), 1000, 65536),
                new Results.Limits(600, 4L << 30),
                List.of(
                        method("absent", Status.skip("needs a, b"), 0),
                        method("lean", Status.PASS, 8, 4.0, 4.2, 4.1),
                        method("=lossy", Status.fail("count mismatch"), 1, 0.1),
                        method("quick", Status.PASS, 50, 2.0, 1.0, 9.0 / 8),
                        method("close", Status.PASS, 50, 1.5, 1.9, 2.5)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"benchmark_report.txt", "benchmark_report.csv", "results/latest.json"})
    void reportsMatchTheirGoldenFilesInAGermanLocale(String file, @TempDir Path folder) throws IOException {
        Locale usual = Locale.getDefault();
        Locale.setDefault(Locale.GERMANY);
        try {
            new ReportFiles(folder, Instant.EPOCH).save(results("2027-01-01T00:00:00Z"));
        } finally {
            Locale.setDefault(usual);
        }
        Path golden = GOLDEN.resolve(Path.of(file).getFileName());
        if (Boolean.getBoolean("golden.update")) {
            Folders.replace(golden, Files.readString(folder.resolve(file)));
        }
        assertThat(folder.resolve(file)).hasSameTextualContentAs(golden);
    }

    @Test
    void onlyMethodsThatPassedAreRanked() {
        assertThat(Standing.of(results("now")))
                .extracting(standing ->
                        standing.method().name() + " " + standing.compositeRank() + " " + standing.tiedWith())
                .containsExactly("quick 3 [close]", "close 4 [quick]", "lean 4 []");
    }

    @Test
    void savingAgainReplacesOnlyThatBenchmarksRows() {
        String first = CsvHistory.parse("").with(results("first"));
        String second = CsvHistory.parse(first).with(results("second"));
        assertThat(second)
                .startsWith(first)
                .hasLineCount(11)
                .isEqualTo(CsvHistory.parse(second).with(results("second")));
    }

    @Test
    void aHistoryWithOtherColumnsKeepsEveryCell() {
        String saved = "\uFEFFMy runs\r\nStatus;Method;comment\r\nPASS;old;\"a;b\";stray\r\nFAIL\r\n";
        List<String> lines =
                CsvHistory.parse(saved).with(results("now")).lines().toList();
        assertThat(lines.get(0)).isEqualTo("My runs");
        assertThat(lines.get(1))
                .startsWith("method;dataset;duration_s;image_size;peak_mem_mib;source_count;target_count;status;")
                .endsWith(";comment;");
        assertThat(lines.get(2)).startsWith("old;;;;;;;PASS;").endsWith(";\"a;b\";stray");
        assertThat(lines.get(3)).startsWith(";;;;;;;FAIL;");
        assertThat(lines).hasSize(9);
    }

    @Property(seed = "1", tries = 200)
    void anyCellOfAHistorySurvives(@ForAll String cell) {
        String saved = "method,comment\nold,\"" + cell.replace("\"", "\"\"") + "\"\n";
        assertThat(CsvHistory.parse(CsvHistory.parse(saved).with(results("now")))
                        .rows()
                        .get(0))
                .startsWith("old")
                .endsWith(cell);
    }
}
