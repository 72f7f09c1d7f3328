package etlbench.report;

import static org.assertj.core.api.Assertions.assertThat;

import etlbench.files.Folders;
import etlbench.results.Results;
import etlbench.results.Standing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReportsTest {
    private static final Path GOLDEN = Path.of("src/test/resources/golden");

    private static Results results(String startedAt) {
        return Examples.results(startedAt, "1k", 1000, Examples.field());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "benchmark_report.txt",
                "benchmark_report.csv",
                "benchmark_report.md",
                "results/latest.json",
                "results/1k-duration.svg"
            })
    void reportsMatchTheirGoldenFilesInAGermanLocale(String file, @TempDir Path folder) throws IOException {
        saveInGerman(folder, results("2027-01-01T00:00:00Z"));
        Path golden = GOLDEN.resolve(Path.of(file).getFileName());
        if (Boolean.getBoolean("golden.update")) {
            Folders.replace(golden, Files.readString(folder.resolve(file)));
        }
        assertThat(folder.resolve(file)).hasSameTextualContentAs(golden);
    }

    @Test
    void thePageIsTheSameInAGermanLocale(@TempDir Path folder) throws IOException {
        new ReportFiles(folder.resolve("usual"), Instant.EPOCH).save(results("now"));
        saveInGerman(folder, results("now"));
        assertThat(folder.resolve("benchmark_report.html"))
                .hasSameTextualContentAs(folder.resolve("usual/benchmark_report.html"));
    }

    private static void saveInGerman(Path folder, Results results) {
        Locale usual = Locale.getDefault();
        Locale.setDefault(Locale.GERMANY);
        try {
            new ReportFiles(folder, Instant.EPOCH).save(results);
        } finally {
            Locale.setDefault(usual);
        }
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
