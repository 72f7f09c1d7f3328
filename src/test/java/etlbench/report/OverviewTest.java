package etlbench.report;

import static etlbench.report.Examples.crash;
import static etlbench.report.Examples.method;
import static etlbench.report.Examples.passed;
import static etlbench.report.Examples.results;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import etlbench.files.Folders;
import etlbench.files.TemporaryFolder;
import etlbench.results.Crash;
import etlbench.results.Results;
import etlbench.results.Status;
import java.nio.file.Path;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class OverviewTest {
    private static Overview overview(Results... stored) {
        return Overview.of(List.of(stored), Overview.Forecast.NONE);
    }

    private static List<String> picks(DatasetSection dataset) {
        return dataset.answers().stream().map(Answer::method).toList();
    }

    private static List<String> rows(Grid grid) {
        return grid.rows().stream()
                .map(row -> row.cells().stream().map(Grid.Cell::inline).collect(joining("|")))
                .toList();
    }

    @Test
    void onlyWhatPassedIsRecommendedAndOnlyWhatWasSeenToResume() {
        DatasetSection dataset = overview(
                        results("1", "1k", 1000, Examples.field()),
                        results("1", "types", 10, List.of(method("quick", Status.fail("content mismatch"), 1, 1))))
                .datasets()
                .get(0);
        assertThat(picks(dataset)).containsExactly("quick", "lean", "close", "lean");
        assertThat(dataset.answers().get(0).remarks())
                .contains(
                        "Requires a superuser on the source.",
                        "Cannot be told apart from close.",
                        "On types: FAIL (content mismatch).");
    }

    @Test
    void aLaterBenchmarkReplacesFiguresButASkipDoesNot() {
        Overview overview = overview(
                results("22", "1k", 1000, List.of(passed("a", 9, 3), method("b", Status.skip("not built"), 0))),
                results(
                        "1",
                        "1k",
                        1000,
                        List.of(passed("a", 9, 1).with(crash(Crash.Verdict.RESUMES, 0.5)), passed("b", 20, 2))));
        assertThat(overview.datasets()).hasSize(1);
        assertThat(picks(overview.datasets().get(0))).containsExactly("b", "a", "a", "b");
    }

    @Test
    void differentMachinesAreRankedApartAndThePageSaysSo() {
        Results.Machine other = new Results.Machine("Linux", "Another processor", 64, 8L << 30, "Java 17");
        Overview overview = overview(
                results("1", "1k", 1000, List.of(passed("a", 9, 3))),
                results(other, "2", "1k", 1000, List.of(passed("b", 9, 1))),
                results(other, "3", "1m", 1_000_000, List.of(passed("b", 9, 5))));
        assertThat(overview.cautions()).singleElement().asString().contains("2 different machines");
        assertThat(overview.datasets())
                .extracting(dataset -> dataset.id() + " " + picks(dataset).get(0))
                .containsExactly("1k a", "1m b", "1k-2 b");
        assertThat(overview.growth())
                .extracting(GrowthSection::title)
                .containsExactly("Growth from 1k to 1m, on machine 2");
    }

    @Test
    void estimatesFollowTheNearestSizesAndFlagWhatWouldNotFit() {
        List<Results> sizes = List.of(
                results(
                        "1",
                        "1m",
                        1_000_000,
                        List.of(
                                passed("streams", 50, 2),
                                passed("hoards", 200, 3),
                                passed("burst", 900, 1),
                                passed("idles", 9, 5))),
                results(
                        "2",
                        "full",
                        11_000_000,
                        List.of(
                                passed("streams", 52, 12),
                                passed("hoards", 1200, 23),
                                method("burst", Status.OUT_OF_MEMORY, 4100, 4),
                                passed("idles", 9, 5.1))),
                results("3", "indexed", 3_000_000, List.of(passed("streams", 999, 999))));
        GrowthSection growth = Overview.of(sizes, new Overview.Forecast(101_000_000L, null))
                .growth()
                .get(0);
        assertThat(growth.note()).contains("101,000,000 rows are not measurements", "4.0 GiB");
        assertThat(rows(growth.grid()))
                .containsExactly(
                        "idles||about 9.0 MiB|yes|5.00 s|5.10 s|9.0 MiB|9.0 MiB",
                        "streams|about 102.0 s|about 52.0 MiB|yes|2.00 s|12.00 s|50.0 MiB|52.0 MiB",
                        "hoards|about 3 min|about 10.0 GiB|WOULD NOT FIT|3.00 s|23.00 s|200.0 MiB|1.2 GiB",
                        "burst|||WOULD NOT FIT|1.00 s|FAIL (out of memory)|900.0 MiB|");
        assertThat(rows(Overview.of(sizes, new Overview.Forecast(6_000_000L, 512L << 20))
                                .growth()
                                .get(0)
                                .grid())
                        .get(2))
                .startsWith("hoards|about 13.0 s|about 700.0 MiB|WOULD NOT FIT");
        assertThatThrownBy(() -> Overview.of(sizes.subList(1, 3), new Overview.Forecast(5L, null)))
                .hasMessageContaining("two sizes");
    }

    @Test
    void aSampleIsASizeOfItsTable() {
        assertThat(overview(
                                results("1", "500 of orders", 500, List.of()),
                                results("2", "orders", 9000, List.of()),
                                results("3", "2m", 2_000_000, List.of()))
                        .growth())
                .extracting(GrowthSection::title)
                .containsExactly("Growth from 500 of orders to orders");
    }

    @Property(seed = "1", tries = 100)
    void anyNameStaysTextInAnImage(@ForAll String tail) throws Exception {
        String name = "</text>&\"" + tail;
        Results results = results("1", "../" + name, 1, List.of(passed(name, 1, 1)));
        try (TemporaryFolder folder = TemporaryFolder.create()) {
            overview(results).save(folder.path());
            List<Path> images = Folders.files(List.of(folder.resolve("results")));
            assertThat(images).hasSize(4);
            assertThat(DocumentBuilderFactory.newInstance()
                            .newDocumentBuilder()
                            .parse(images.get(0).toFile())
                            .getDocumentElement()
                            .getTextContent())
                    .contains(TextTable.printable(name));
        }
    }

    @Test
    void aNameStaysTextInMarkdown() {
        Overview overview = overview(results("1", "1k", 1, List.of(passed("a_b|<i>[x](y)\n# _c_", 1, 1))));
        assertThat(Templates.markdown("report.md", overview))
                .contains("| a_b\\|\\<i\\>\\[x\\](y) \\# \\_c\\_ |")
                .doesNotContain("<i>");
    }
}
