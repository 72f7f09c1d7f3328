package etlbench.report;

import static java.util.stream.Collectors.joining;

import etlbench.failure.Failure;
import etlbench.files.Folders;
import etlbench.results.Growth;
import etlbench.results.Merger;
import etlbench.results.Results;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Any number of benchmarks as one document: a page, Markdown and chart images. */
public record Overview(List<String> cautions, List<DatasetSection> datasets, List<GrowthSection> growth) {
    private static final int LONGEST_FILE_NAME = 60;

    /** @param memoryBytes what a method may hold; by default the limit of the benchmark's trials */
    public record Forecast(@Nullable Long rows, @Nullable Long memoryBytes) {
        static final Forecast NONE = new Forecast(null, null);
    }

    public static Overview of(List<Results> stored, Forecast forecast) {
        List<Results> benchmarks = Merger.merge(stored);
        List<Growth> growths = Growth.of(benchmarks);
        if (forecast.rows() != null && growths.isEmpty()) {
            throw Failure.refused(
                    "An estimate needs two sizes of one dataset from one machine, such as 1m and 10m. Pass the results of both.");
        }
        List<Object> places = benchmarks.stream().map(Results::place).distinct().toList();
        Function<Results, String> place =
                results -> places.size() == 1 ? "" : ", on machine " + (places.indexOf(results.place()) + 1);

        List<String> cautions = new ArrayList<>();
        if (places.size() > 1) {
            cautions.add(
                    "These results come from " + places.size()
                            + " different machines or pairs of servers. Each is ranked by itself: do not compare figures between them.");
        }
        if (benchmarks.stream().anyMatch(results -> !results.attributed())) {
            cautions.add(
                    "A CSV file does not record machines, so rows that are ranked together here may come from different ones. Each method's quickest PASS is shown.");
        }
        if (benchmarks.size() < stored.stream().distinct().count()) {
            cautions.add(
                    "Benchmarks of the same dataset on the same machine are ranked together, with each method's newest figures.");
        }
        Set<String> ids = new HashSet<>();
        return new Overview(
                cautions,
                benchmarks.stream()
                        .map(results -> DatasetSection.of(results, id(results, ids), place.apply(results), benchmarks))
                        .toList(),
                growths.stream()
                        .map(growth -> GrowthSection.of(growth, place.apply(growth.largest()), forecast))
                        .toList());
    }

    /** A dataset may be named after any table, so only its letters and digits go into a file's name. */
    private static String id(Results results, Set<String> taken) {
        String plain = results.input()
                .dataset()
                .toLowerCase(Locale.ROOT)
                .replaceAll("[^a-z0-9_]+", "-")
                .replaceAll("^-|-$", "");
        String stem = plain.isEmpty() ? "table" : plain.substring(0, Math.min(plain.length(), LONGEST_FILE_NAME));
        String id = stem;
        for (int number = 2; !taken.add(id); number++) {
            id = stem + "-" + number;
        }
        return id;
    }

    public void save(Path folder) {
        Folders.replace(folder.resolve("benchmark_report.html"), Templates.markup("page.html", this));
        Folders.replace(folder.resolve("benchmark_report.md"), Templates.markdown("report.md", this));
        for (DatasetSection dataset : datasets) {
            dataset.images()
                    .forEach((name, chart) -> Folders.replace(
                            folder.resolve("results").resolve(dataset.id() + "-" + name + ".svg"),
                            Templates.markup("image.svg", Map.of("chart", chart, "dataset", dataset))));
        }
    }

    /** The answers and the growth, for a terminal. */
    public String summary() {
        return Stream.of(
                        cautions.stream().map(caution -> caution + "\n"),
                        datasets.stream()
                                .map(dataset -> TextTable.printable(dataset.title()) + "\n"
                                        + Answer.text(dataset.answers()).indent(2)),
                        growth.stream()
                                .map(section -> TextTable.printable(section.title()) + "\n"
                                        + section.grid().text() + section.note() + "\n"))
                .flatMap(paragraphs -> paragraphs)
                .collect(joining("\n"));
    }
}
