package etlbench.harness;

import etlbench.results.Trial;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;

/**
 * Who runs when. Methods take turns, and each round starts one further along, so that a machine that warms up or slows
 * down favours none of them.
 *
 * @param runs what the user asked for, if anything
 */
record Schedule(OptionalInt runs) {
    private static final int DEFAULT_RUNS = 3;
    private static final double LONG_RUN_SECONDS = 60;

    int rounds() {
        return runs.orElse(DEFAULT_RUNS);
    }

    /** Rounds count from 1. */
    static <T> List<T> order(List<T> methods, int round) {
        List<T> order = new ArrayList<>(methods);
        Collections.rotate(order, 1 - round);
        return order;
    }

    boolean repeatsAfter(Trial trial) {
        return runs.isPresent() || (!trial.status().failed() && trial.seconds() <= LONG_RUN_SECONDS);
    }
}
