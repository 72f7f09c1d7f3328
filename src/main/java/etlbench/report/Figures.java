package etlbench.report;

import static java.util.stream.Collectors.toMap;

import etlbench.progress.Units;
import etlbench.results.Crash;
import etlbench.results.MethodResult;
import etlbench.results.Results;
import etlbench.results.Sample;
import etlbench.results.Standing;
import etlbench.results.Trial;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One method's figures as text, rounded the same way in every report. A figure that is absent is empty. */
record Figures(MethodResult method, Optional<Standing> standing) {
    private static final double MEBIBYTE = 1 << 20;

    /** In the order in which reports list them. */
    static List<Figures> of(Results results) {
        Map<String, Standing> standings = Standing.of(results).stream()
                .collect(toMap(standing -> standing.method().name(), standing -> standing));
        return Standing.order(results).stream()
                .map(method -> new Figures(method, Optional.ofNullable(standings.get(method.name()))))
                .toList();
    }

    static String duration(double seconds) {
        return seconds < 100 ? Units.decimal(seconds, 2) + " s" : Units.seconds(seconds);
    }

    static String mebibytes(double bytes) {
        return Units.decimal(bytes / MEBIBYTE, 1);
    }

    static String ratio(double ratio) {
        return Units.decimal(ratio, 2) + "x";
    }

    String seconds(Function<Sample, Double> statistic, int places) {
        return method.sample(Trial::seconds)
                .map(statistic)
                .map(seconds -> Units.decimal(seconds, places))
                .orElse("");
    }

    String median(Function<Trial, @Nullable Number> figure, int places) {
        return method.median(figure).map(value -> Units.decimal(value, places)).orElse("");
    }

    /** Empty after a single run. */
    String range() {
        return method.decidingTrials().size() > 1 ? seconds(Sample::least, 2) + "-" + seconds(Sample::most, 2) : "";
    }

    String medianMebibytes(Function<Trial, @Nullable Number> figure) {
        return method.median(figure).map(Figures::mebibytes).orElse("");
    }

    /** The largest, since a short run can end before a library has been seen. */
    Optional<Double> installedBytes() {
        return method.sample(Trial::installedBytes).map(Sample::most);
    }

    String size() {
        return installedBytes().map(Units::bytes).orElse("N/A");
    }

    /** A count from the last deciding trial, since a median of counts need not be one. */
    Optional<Long> rows(Function<Trial, @Nullable Long> count) {
        return method.decidingTrials().stream()
                .reduce((first, second) -> second)
                .map(count);
    }

    String ranked(Function<Standing, Object> figure) {
        return standing.map(figure).map(Object::toString).orElse("");
    }

    String crash(Function<Crash, Object> figure) {
        return Optional.ofNullable(method.crash())
                .map(figure)
                .map(Object::toString)
                .orElse("");
    }

    String runs() {
        return Integer.toString(method.decidingTrials().size());
    }

    List<String> notes() {
        List<String> notes = new ArrayList<>(method.trials().stream()
                .flatMap(trial -> trial.notes().stream())
                .distinct()
                .toList());
        for (Trial trial : method.trials()) {
            if (!trial.status().equals(method.status())) {
                notes.add("run " + trial.round() + " is left out of the figures: " + trial.status());
            }
        }
        return notes;
    }
}
