package etlbench.results;

import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Where a method that passed stands among the others that did. Equal figures share a rank, and a missing one ranks last.
 *
 * @param tiedWith the methods whose durations cannot be told from its own
 */
public record Standing(
        MethodResult method, int durationRank, int memoryRank, double ratioToFastest, List<String> tiedWith) {
    /** Fastest first. */
    public static List<Standing> of(Results results) {
        List<MethodResult> passed = results.methods().stream()
                .filter(method -> method.status().equals(Status.PASS))
                .sorted(Comparator.comparingDouble(method -> seconds(method).median()))
                .toList();
        return passed.stream()
                .map(method -> new Standing(
                        method,
                        rank(method, passed, Trial::seconds),
                        rank(method, passed, Trial::peakMemoryBytes),
                        seconds(method).median() / seconds(passed.get(0)).median(),
                        passed.stream()
                                .filter(other ->
                                        !other.equals(method) && !seconds(other).differsFrom(seconds(method)))
                                .map(MethodResult::name)
                                .toList()))
                .toList();
    }

    /** Every method: those that passed by rank, then the rest by how they ended. */
    public static List<MethodResult> order(Results results) {
        return results.methods().stream()
                .sorted(Comparator.comparing(
                                (MethodResult method) -> method.status().kind())
                        .thenComparing(method -> method.median(Trial::seconds).orElse(0.0)))
                .toList();
    }

    /** Lower is better. */
    public int compositeRank() {
        return durationRank + memoryRank;
    }

    public double rowsPerSecond() {
        return method.median(Trial::sourceRows).orElseThrow() / seconds(method).median();
    }

    private static Sample seconds(MethodResult method) {
        return method.sample(Trial::seconds).orElseThrow();
    }

    private static int rank(MethodResult method, List<MethodResult> field, Function<Trial, @Nullable Number> figure) {
        double own = method.median(figure).orElse(Double.MAX_VALUE);
        return 1
                + (int) field.stream()
                        .filter(other -> other.median(figure).orElse(Double.MAX_VALUE) < own)
                        .count();
    }
}
