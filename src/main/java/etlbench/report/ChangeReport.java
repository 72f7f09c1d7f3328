package etlbench.report;

import etlbench.failure.Failure;
import etlbench.progress.Units;
import etlbench.results.Change;
import etlbench.results.Results;
import etlbench.results.Sample;
import etlbench.results.Status;
import etlbench.results.Trial;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What {@code bench compare} prints. */
public final class ChangeReport {
    private final Results older;
    private final Results newer;
    private final List<Change> changes;

    public ChangeReport(Results older, Results newer) {
        if (!older.input().dataset().equals(newer.input().dataset())) {
            throw Failure.refused("The first benchmark ran on " + older.input().dataset() + " and the second on "
                    + newer.input().dataset()
                    + ". Compare two of the same dataset; bench report shows how sizes differ.");
        }
        this.older = older;
        this.newer = newer;
        this.changes = Change.between(older, newer);
    }

    public long regressions() {
        return changes.stream().filter(change -> change.kind().isRegression()).count();
    }

    @Override
    public String toString() {
        TextTable sides = new TextTable(Set.of(0, 1), "Old:", side(older));
        sides.add("New:", side(newer));
        TextTable table = new TextTable(
                Set.of(0, 7), "Method", "Old s", "New s", "Change", "Old MiB", "New MiB", "Change", "Verdict");
        for (Change change : changes) {
            List<String> cells = new ArrayList<>(List.of(change.method()));
            cells.addAll(figure(change, Trial::seconds, seconds -> Units.decimal(seconds, 2)));
            cells.addAll(figure(change, Trial::peakMemoryBytes, Figures::mebibytes));
            cells.add((change.kind().isRegression() ? change.kind().toString().toUpperCase(Locale.ROOT) : change.kind())
                    + cause(change));
            table.add(cells.toArray(String[]::new));
        }
        StringBuilder text = new StringBuilder(sides + "\n" + table + "\n");
        if (!older.place().equals(newer.place())) {
            text.append("The machine or the servers differ, so a change in duration need not be the method's.\n");
        }
        if (older.input().rows() != newer.input().rows()) {
            text.append("The numbers of rows differ, so a change in duration need not be the method's.\n");
        }
        if (changes.stream().anyMatch(change -> change.kind() == Change.Kind.INCONCLUSIVE)) {
            text.append("To tell a change from noise, each side needs two or more runs that passed: use --runs.\n");
        }
        return text + (regressions() == 0 ? "No regression" : Units.count(regressions(), "regression")) + " in "
                + Units.count(changes.size(), "method") + ".\n";
    }

    private static String side(Results results) {
        return results.startedAt() + ", " + Setting.size(results) + ", " + Setting.machine(results);
    }

    private static List<String> figure(
            Change change, Function<Trial, @Nullable Number> figure, Function<Double, String> format) {
        Optional<Double> was =
                change.before().flatMap(result -> result.passed(figure)).map(Sample::median);
        Optional<Double> is =
                change.after().flatMap(result -> result.passed(figure)).map(Sample::median);
        String percent = was.filter(value -> value > 0)
                .flatMap(base ->
                        is.map(value -> String.format(Locale.ROOT, "%+d%%", Math.round(100 * (value / base - 1)))))
                .orElse("");
        return List.of(was.map(format).orElse(""), is.map(format).orElse(""), percent);
    }

    private static String cause(Change change) {
        return change.after()
                .map(result -> !result.status().equals(Status.PASS)
                        ? ": " + result.status().reason()
                        : change.survivesKillsWorse() ? ": after a kill it now " + result.crash() : "")
                .orElse("");
    }
}
