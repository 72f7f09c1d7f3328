package etlbench.report;

import static java.util.stream.Collectors.joining;

import etlbench.progress.Units;
import etlbench.results.Crash;
import etlbench.results.MethodResult;
import etlbench.results.Results;
import etlbench.results.Sample;
import etlbench.results.Standing;
import etlbench.results.Status;
import etlbench.results.Trial;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** {@code benchmark_report.txt}, whose ranked table is also what a benchmark prints. */
public final class TextReport {
    private static final int MOST_NOTES = 10;

    private TextReport() {}

    static String render(Results results) {
        TextTable setting = new TextTable(Set.of(0, 1));
        Setting.facts(results)
                .forEach(fact -> setting.add(fact.label().isEmpty() ? "" : fact.label() + ":", fact.text()));
        return "Benchmark report\n\n" + setting + "\n" + ranking(results) + "\n"
                + Figures.of(results).stream()
                        .map(figures -> block(figures) + "\n")
                        .collect(joining())
                + totals(results);
    }

    /** The ranked table, what it is of, which of its differences are noise, and what to pick. */
    public static String summary(Results results) {
        return "Dataset " + TextTable.printable(Setting.input(results)) + "\n\n" + ranking(results) + "\n"
                + totals(results);
    }

    private static String ranking(Results results) {
        TextTable table = new TextTable(
                Set.of(1, 9),
                "#",
                "Method",
                "Median s",
                "Range s",
                "Runs",
                "Rows/s",
                "vs fastest",
                "Peak MiB",
                "Composite",
                "Status");
        for (Figures figures : Figures.of(results)) {

            table.add(
                    figures.ranked(Standing::durationRank),
                    figures.method().name(),
                    figures.seconds(Sample::median, 2),
                    figures.range(),
                    figures.method().trials().isEmpty() ? "" : figures.runs(),
                    figures.ranked(standing -> Units.count(Math.round(standing.rowsPerSecond()))),
                    figures.ranked(standing -> Figures.ratio(standing.ratioToFastest())),
                    figures.medianMebibytes(Trial::peakMemoryBytes),
                    figures.ranked(Standing::compositeRank),
                    figures.method().status().toString());
        }
        StringBuilder text = new StringBuilder(
                table + "\nComposite is the rank by duration plus the rank by memory; lower is better.\n");
        Set<String> listed = new HashSet<>();
        for (Standing standing : Standing.of(results)) {
            listed.add(standing.method().name());
            List<String> tied = standing.tiedWith().stream()
                    .filter(name -> !listed.contains(name))
                    .toList();
            if (!tied.isEmpty()) {
                text.append(TextTable.printable(
                                "In duration, " + standing.method().name() + " cannot be told apart from "
                                        + String.join(", ", tied) + "."))
                        .append('\n');
            }
        }
        Grid crashes = MethodGrids.crashes(results);
        return text + (crashes.rows().isEmpty() ? "" : "\n" + crashes.text()) + "\n"
                + Answer.text(Answer.of(results, List.of()));
    }

    private static String block(Figures figures) {
        MethodResult method = figures.method();
        TextTable block = new TextTable(Set.of(0, 1), "Method:", method.name() + " (" + method.description() + ")");
        BiConsumer<String, String> line =
                (label, value) -> block.add("  " + label + ":", value.isEmpty() ? "N/A" : value);
        if (method.version() != null) {
            line.accept("Version", method.version());
        }
        if (!method.trials().isEmpty()) {
            line.accept(
                    "Duration",
                    figures.seconds(Sample::median, 2) + " s, the median of "
                            + method.decidingTrials().stream()
                                    .map(trial -> Units.decimal(trial.seconds(), 2))
                                    .collect(joining(", ")));
            line.accept("Size", figures.size());
            line.accept("Peak memory", unit(figures.medianMebibytes(Trial::peakMemoryBytes), "MiB"));
            line.accept("Client CPU", unit(figures.median(Trial::clientCpuSeconds, 2), "s"));
            line.accept("Source CPU", unit(figures.median(Trial::sourceCpuSeconds, 2), "s"));
            line.accept("Target CPU", unit(figures.median(Trial::targetCpuSeconds, 2), "s"));
            line.accept("Target WAL", unit(figures.medianMebibytes(Trial::walBytes), "MiB"));
            line.accept(
                    "Source count",
                    figures.rows(Trial::sourceRows).map(Units::count).orElse(""));
            line.accept(
                    "Target count",
                    figures.rows(Trial::targetRows).map(Units::count).orElse(""));
        }
        line.accept("Validation", method.status().toString());
        if (method.crash() != null) {
            line.accept("After a kill", method.crash().toString());
        }
        List<String> notes = figures.notes();
        notes.stream().limit(MOST_NOTES).forEach(note -> line.accept("Note", note));
        if (notes.size() > MOST_NOTES) {
            line.accept("Note", "and " + (notes.size() - MOST_NOTES) + " more in the JSON file");
        }
        Stream.concat(
                        method.trials().stream().map(Trial::log),
                        Stream.ofNullable(method.crash()).map(Crash::log))
                .filter(Objects::nonNull)
                .forEach(log -> line.accept("Log", log));
        return block.toString();
    }

    private static String unit(String figure, String unit) {
        return figure.isEmpty() ? "" : figure + " " + unit;
    }

    private static String totals(Results results) {
        return "Total: " + Units.count(results.methods().size(), "method") + ", " + results.count(Status.Kind.PASS)
                + " passed, "
                + results.count(Status.Kind.FAIL) + " failed, " + results.count(Status.Kind.UNVERIFIED)
                + " unverified, "
                + results.count(Status.Kind.SKIP) + " skipped\n";
    }
}
