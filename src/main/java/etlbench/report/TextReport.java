package etlbench.report;

import static java.util.stream.Collectors.joining;

import etlbench.progress.Units;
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

/** {@code benchmark_report.txt}, whose ranked table is also what a benchmark prints. */
public final class TextReport {
    private static final int MOST_NOTES = 10;

    private TextReport() {}

    static String render(Results results) {
        Results.Machine machine = results.machine();
        TextTable setting = new TextTable(Set.of(0, 1), "Date:", results.startedAt());
        setting.add("Dataset:", input(results.input()));
        setting.add("Source:", server(results.source()));
        setting.add("", settings(results.source()));
        setting.add("Target:", server(results.target()));
        setting.add("", settings(results.target()));
        setting.add(
                "Machine:",
                machine.processor() + ", " + Units.count(machine.cores(), "core") + ", "
                        + Units.bytes((double) machine.memoryBytes()) + ", " + machine.system());
        setting.add("Versions:", "bench " + results.benchVersion() + ", " + machine.java());
        setting.add(
                "Limits:",
                results.limits().timeoutSeconds() + " s and "
                        + Units.bytes((double) results.limits().memoryBytes()) + " for a trial");
        return "Benchmark report\n\n" + setting + "\n" + ranking(results) + "\n"
                + Figures.of(results).stream()
                        .map(figures -> block(figures) + "\n")
                        .collect(joining())
                + totals(results);
    }

    /** The ranked table, what it is of, and which of its differences are noise. */
    public static String summary(Results results) {
        return "Dataset " + TextTable.printable(input(results.input())) + "\n\n" + ranking(results) + "\n"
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
            boolean repeated = figures.method().decidingTrials().size() > 1;
            table.add(
                    figures.ranked(Standing::durationRank),
                    figures.method().name(),
                    figures.seconds(Sample::median, 2),
                    repeated ? figures.seconds(Sample::least, 2) + "-" + figures.seconds(Sample::most, 2) : "",
                    figures.method().trials().isEmpty() ? "" : figures.runs(),
                    figures.ranked(standing -> Units.count(Math.round(standing.rowsPerSecond()))),
                    figures.ranked(standing -> Units.decimal(standing.ratioToFastest(), 2) + "x"),
                    figures.mebibytes(Trial::peakMemoryBytes),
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
        return text.toString();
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
            line.accept("Peak memory", unit(figures.mebibytes(Trial::peakMemoryBytes), "MiB"));
            line.accept("Client CPU", unit(figures.median(Trial::clientCpuSeconds, 2), "s"));
            line.accept("Source CPU", unit(figures.median(Trial::sourceCpuSeconds, 2), "s"));
            line.accept("Target CPU", unit(figures.median(Trial::targetCpuSeconds, 2), "s"));
            line.accept("Target WAL", unit(figures.mebibytes(Trial::walBytes), "MiB"));
            line.accept(
                    "Source count",
                    figures.rows(Trial::sourceRows).map(Units::count).orElse(""));
            line.accept(
                    "Target count",
                    figures.rows(Trial::targetRows).map(Units::count).orElse(""));
        }
        line.accept("Validation", method.status().toString());
        List<String> notes = figures.notes();
        notes.stream().limit(MOST_NOTES).forEach(note -> line.accept("Note", note));
        if (notes.size() > MOST_NOTES) {
            line.accept("Note", "and " + (notes.size() - MOST_NOTES) + " more in the JSON file");
        }
        method.trials().stream().map(Trial::log).filter(Objects::nonNull).forEach(log -> line.accept("Log", log));
        return block.toString();
    }

    private static String unit(String figure, String unit) {
        return figure.isEmpty() ? "" : figure + " " + unit;
    }

    private static String input(Results.Input input) {
        return input.dataset() + ": " + Units.count(input.rows(), "row") + " in "
                + Units.count(input.tables().size(), "table") + ", " + Units.bytes((double) input.bytes()) + " ("
                + input.origin() + ")";
    }

    private static String server(Results.Server server) {
        return server.endpoint() + ", PostgreSQL " + server.version();
    }

    private static String settings(Results.Server server) {
        return server.settings().entrySet().stream()
                .map(setting -> setting.getKey() + "=" + setting.getValue())
                .collect(joining(" "));
    }

    private static String totals(Results results) {
        return "Total: " + Units.count(results.methods().size(), "method") + ", " + results.count(Status.Kind.PASS)
                + " passed, "
                + results.count(Status.Kind.FAIL) + " failed, " + results.count(Status.Kind.UNVERIFIED)
                + " unverified, "
                + results.count(Status.Kind.SKIP) + " skipped\n";
    }
}
