package etlbench.harness.goals;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * One thing that the engine aims at.
 *
 * @param rival a tool's name, or {@link #FASTEST}; empty where the figure is a limit in seconds
 * @param figure how many times as fast ours is to be, or that limit
 */
public record Goal(String ours, String rival, double figure) {
    static final String FASTEST = "the fastest rival";

    /** How a goal came out. {@code figure} is a ratio of medians, or our median. */
    public record Outcome(Goal goal, String rival, double figure) {
        public boolean isReached() {
            return rival.isEmpty() ? figure <= goal.figure() : figure >= goal.figure();
        }
    }

    static Goal within(String ours, double seconds) {
        return new Goal(ours, "", seconds);
    }

    /** Empty if a tool that it needs gave no right result. */
    Optional<Outcome> judge(List<Timing> timings, Set<String> allOurs) {
        Optional<Double> own =
                fastest(timings, ours::equals).map(timing -> timing.seconds().median());
        if (rival.isEmpty()) {
            return own.map(seconds -> new Outcome(this, "", seconds));
        }
        return own.flatMap(seconds -> fastest(
                        timings, tool -> rival.equals(FASTEST) ? !allOurs.contains(tool) : rival.equals(tool))
                .map(other -> new Outcome(this, other.tool(), other.seconds().median() / seconds)));
    }

    private static Optional<Timing> fastest(List<Timing> timings, Predicate<String> tools) {
        return timings.stream()
                .filter(timing -> tools.test(timing.tool()))
                .min(Comparator.comparing(timing -> timing.seconds().median()));
    }
}
