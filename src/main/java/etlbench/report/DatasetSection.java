package etlbench.report;

import static java.util.stream.Collectors.joining;

import etlbench.progress.Units;
import etlbench.report.chart.BarChart;
import etlbench.report.chart.Scatter;
import etlbench.report.chart.Trace;
import etlbench.results.MethodResult;
import etlbench.results.Results;
import etlbench.results.Standing;
import etlbench.results.Status;
import etlbench.results.Trial;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Everything that is shown of one dataset in one place.
 *
 * @param id names its files, and its place on the page
 * @param images the four charts that are also files, by name
 */
record DatasetSection(
        String id,
        String title,
        String subtitle,
        List<Answer> answers,
        Map<String, BarChart> images,
        List<Scatter> scatter,
        List<Trace> traces,
        BarChart cpu,
        Grid ranking,
        Grid versions,
        List<Setting.Fact> facts) {

    static DatasetSection of(Results results, String id, String place, List<Results> others) {
        List<Figures> all = Figures.of(results);
        List<Figures> passed =
                all.stream().filter(figures -> figures.standing().isPresent()).toList();
        Map<String, BarChart> images = new LinkedHashMap<>();
        images.put(
                "duration",
                BarChart.of(
                        "Duration",
                        passed.stream().anyMatch(figures -> !figures.range().isEmpty())
                                ? "The median, with a line over the range of the runs. Shorter is better."
                                : "One run each. Shorter is better.",
                        List.of(),
                        bars(passed, DatasetSection::duration)));
        images.put(
                "memory",
                BarChart.of(
                        "Peak memory",
                        "Of all the method's processes. Shorter is better.",
                        List.of(),
                        bars(passed, figures -> bytes(figures, figures.method().median(Trial::peakMemoryBytes)))));
        images.put(
                "size",
                BarChart.of(
                        "Installed size",
                        "With the runtime and libraries that it loads. Shorter is better.",
                        List.of(),
                        bars(passed, figures -> bytes(figures, figures.installedBytes()))));
        images.put(
                "rank",
                BarChart.of(
                        "Composite rank",
                        "The sum of two ranks. Shorter is better.",
                        List.of("By duration", "By memory"),
                        bars(passed, figures -> figures.standing().map(DatasetSection::rank))));
        return new DatasetSection(
                id,
                Setting.size(results) + place,
                outcomes(results) + "; " + Setting.machine(results)
                        + (results.attributed()
                                ? "; PostgreSQL " + results.target().version().split(" ")[0]
                                : ""),
                Answer.of(results, others),
                images,
                Scatter.of(passed.stream()
                        .flatMap(figures -> point(figures.method()).stream())
                        .toList()),
                all.stream()
                        .flatMap(figures -> trace(figures.method()).stream())
                        .toList(),
                cpu(passed),
                MethodGrids.ranking(results),
                MethodGrids.versions(results),
                Setting.facts(results));
    }

    Collection<BarChart> charts() {
        return images.values();
    }

    private static String outcomes(Results results) {
        long failed = results.count(Status.Kind.FAIL);
        return Units.count(results.count(Status.Kind.PASS), "method") + " passed"
                + (failed == 0 ? "" : " and " + failed + " failed");
    }

    private static List<BarChart.Bar> bars(List<Figures> passed, Function<Figures, Optional<BarChart.Bar>> bar) {
        return passed.stream().flatMap(figures -> bar.apply(figures).stream()).toList();
    }

    private static Optional<BarChart.Bar> duration(Figures figures) {
        return figures.method()
                .sample(Trial::seconds)
                .map(seconds -> new BarChart.Bar(
                        figures.method().name(),
                        List.of(seconds.median()),
                        seconds.isRepeated() ? seconds : null,
                        Figures.duration(seconds.median()),
                        seconds.values().stream().map(Figures::duration).collect(joining(", "))));
    }

    private static Optional<BarChart.Bar> bytes(Figures figures, Optional<Double> bytes) {
        return bytes.map(value -> BarChart.Bar.of(figures.method().name(), value, Units::bytes));
    }

    private static BarChart.Bar rank(Standing standing) {
        return new BarChart.Bar(
                standing.method().name(),
                List.of((double) standing.durationRank(), (double) standing.memoryRank()),
                null,
                Integer.toString(standing.compositeRank()),
                standing.durationRank() + " + " + standing.memoryRank());
    }

    /** Shares only where all three are known: a server's that is not would be drawn as none. */
    private static BarChart cpu(List<Figures> passed) {
        List<BarChart.Bar> shares = bars(passed, figures -> cpuShares(figures.method()));
        if (shares.size() == passed.size()) {
            return BarChart.of(
                    "Where the CPU went",
                    "The shares of the source server, the method and the target server, and their CPU time together.",
                    List.of("Source", "Client", "Target"),
                    shares);
        }
        return BarChart.of(
                "The method's own CPU time",
                "The servers' is known only when they are two clusters on the same machine as the method.",
                List.of(),
                bars(
                        passed,
                        figures -> figures.method()
                                .median(Trial::clientCpuSeconds)
                                .map(seconds -> BarChart.Bar.of(figures.method().name(), seconds, Figures::duration))));
    }

    private static Optional<BarChart.Bar> cpuShares(MethodResult method) {
        List<Double> parts = Stream.of(
                        method.median(Trial::sourceCpuSeconds),
                        method.median(Trial::clientCpuSeconds),
                        method.median(Trial::targetCpuSeconds))
                .flatMap(Optional::stream)
                .toList();
        double total = parts.stream().mapToDouble(Double::doubleValue).sum();
        return parts.size() < 3
                ? Optional.empty()
                : Optional.of(new BarChart.Bar(
                        method.name(),
                        parts.stream()
                                .map(part -> total == 0 ? 0 : part / total)
                                .toList(),
                        null,
                        Figures.duration(total),
                        parts.stream().map(Figures::duration).collect(joining(" + "))));
    }

    private static Optional<Scatter.Point> point(MethodResult method) {
        return method.median(Trial::peakMemoryBytes)
                .map(bytes -> new Scatter.Point(
                        method.name(), method.median(Trial::seconds).orElseThrow(), bytes / (1 << 20)));
    }

    /** Of the run in the middle by duration. */
    private static Optional<Trace> trace(MethodResult method) {
        List<Trial> trials = method.decidingTrials().stream()
                .filter(trial -> !trial.memoryTrace().isEmpty())
                .sorted(Comparator.comparingDouble(Trial::seconds))
                .toList();
        return trials.stream()
                .skip(trials.size() / 2)
                .findFirst()
                .map(trial -> Trace.of(
                        method.name(),
                        Units.bytes(Collections.max(trial.memoryTrace()).doubleValue()) + ", "
                                + Figures.duration(trial.seconds())
                                + (trial.status().equals(Status.PASS) ? "" : ", " + trial.status()),
                        trial.memoryTrace()));
    }
}
