package etlbench.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import etlbench.failure.Failure;
import etlbench.files.Folders;
import etlbench.files.TemporaryFolder;
import etlbench.results.Results;
import etlbench.results.Sample;
import etlbench.results.Trial;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoredResultsTest {
    private static final String HEADER =
            "method,dataset,duration_s,image_size,peak_mem_mib,source_count,target_count,status\n";

    @TempDir
    Path folder;

    private List<Results> read(String name, String text) {
        Folders.replace(folder.resolve(name), text);
        return StoredResults.read(folder.resolve(name));
    }

    private static List<String> figures(Results results) {
        return Figures.of(results).stream()
                .map(figures -> String.join(
                        "|",
                        results.input().dataset(),
                        figures.method().name(),
                        figures.seconds(Sample::median, 1),
                        figures.size(),
                        figures.medianMebibytes(Trial::peakMemoryBytes),
                        figures.method().status().toString()))
                .toList();
    }

    @Test
    void aJsonFileReadsBackAsItWasWritten() {
        Results results = Examples.results("now", "1k", 1000, Examples.field());
        assertThat(read("a.json", JsonReport.render(results))).containsExactly(results);
    }

    @Test
    void aFileWithNoCrashTestsOrTracesStillOpens() {
        Results results = StoredResults.readJson(Path.of("src/test/resources/golden/before-crash-tests.json"));
        assertThat(Overview.of(List.of(results), Overview.Forecast.NONE).summary())
                .contains("quick (1.13 s, 50.0 MiB)", "add --crash-test");
    }

    @Test
    void eightColumnsGiveEachMethodsQuickestPassOnEachDataset() {
        List<Results> datasets = read("benchmark_report.csv", HEADER + """
                a,2m,12,31.1MiB,100.5,2000000,2000000,PASS
                a,2m,9,1.2GB,9.0E+01,2E+06,2000000,PASS
                a,2m,1,N/A,5,2000000,7,FAIL
                b,2m,,N/A,N/A,2000000,,FAIL (build failed)

                c,2m,0,N/A,0,2000000,2000000,PASS
                a,full,300,245MB,95,41011955,41011955,PASS
                a,2m,10,N/A,80,2000000,2000000,PASS
                """);
        assertThat(datasets.stream().flatMap(results -> figures(results).stream()))
                .containsExactly(
                        "2m|c|0.0|N/A||PASS",
                        "2m|a|9.0|1.1 GiB|90.0|PASS",
                        "2m|b||N/A||FAIL (build failed)",
                        "full|a|300.0|233.7 MiB|95.0|PASS");
        Overview overview = Overview.of(datasets, Overview.Forecast.NONE);
        assertThat(overview.summary()).contains("does not record machines", "Growth from 2m to full");
        assertThat(Templates.markup("page.html", overview)).doesNotContain("NaN", "Infinity");
    }

    @Test
    void aHistoryThatAGermanSpreadsheetSavedReadsTheSame() {
        assertThat(figures(read(
                                "a.CSV",
                                "\uFEFFMy runs\r\n" + HEADER.replace(',', ';').toUpperCase(Locale.ROOT)
                                        + "a;2m;1,500;31,1 MiB;2,5;2.000.000;2.000.000;pass\r\n;;;;;;;\r\n")
                        .get(0)))
                .containsExactly("2m|a|1.5|31.1 MiB|2.5|PASS");
    }

    @Test
    void ourOwnHistoryKeepsNamesAndVerdicts() {
        Results results = read(
                        "a.csv", CsvHistory.parse("").with(Examples.results("now", "1k", 1000, Examples.field())))
                .get(0);
        assertThat(results.methods())
                .extracting(method -> method.name() + " " + method.verdict())
                .containsExactly("quick RESTARTS", "close RESUMES", "lean STUCK", "=lossy UNTESTED", "absent UNTESTED");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a.csv  | a,2m,"1,234",N/A,1,1,1,PASS | row 1 below the header: duration_s should be a plain number
            a.csv  | a,2m,,N/A,1,1,1,PASS        | duration_s should be a number, and is missing
            a.csv  | a,2m,1,large,1,1,1,PASS     | image_size should be a size
            a.csv  | a,2m,1,N/A,1,1,1,fine       | status should be PASS
            a.csv  | ``                          | has no rows
            a.json | ``                          | no format_version
            a.json | {"format_version": 2}       | takes a newer bench
            a.json | {"format_version": 1}       | started_at
            a.json | {"format_version": 1, "sta  | not a whole JSON file
            """)
    void aBrokenFileIsNamedWithItsFault(String name, String text, String message) {
        assertThatThrownBy(() -> read(name, (name.endsWith("csv") ? HEADER : "") + text))
                .isInstanceOf(Failure.class)
                .hasMessageContainingAll(name, message);
    }

    @Property(seed = "1", tries = 300)
    void anyCellIsReadOrRefused(
            @ForAll @IntRange(max = 7) int column,
            @ForAll @Chars({'1', '0', '.', ',', 'M', 'B', '(', ' ', '-'}) @StringLength(max = 20) String cell) {
        String[] cells = "a,2m,1,1MB,1,1,1,PASS".split(",");
        cells[column] = '"' + cell + '"';
        try (TemporaryFolder scratch = TemporaryFolder.create()) {
            Folders.replace(scratch.resolve("a.csv"), HEADER + String.join(",", cells));
            Overview overview = Overview.of(StoredResults.read(scratch.resolve("a.csv")), Overview.Forecast.NONE);
            assertThat(Templates.markup("page.html", overview)).doesNotContain("NaN", "Infinity");
        } catch (Failure refusal) {
            assertThat(refusal).hasMessageContaining(HEADER.strip().split(",")[column]);
        }
    }
}
