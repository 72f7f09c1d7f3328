package etlbench.report.chart;

import static java.util.stream.Collectors.joining;

import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** A small chart of one figure over time, as an outline in a box of 100 by 100 that its peak just fills. */
public record Trace(String name, String label, String outline) {
    /** @param values one for each equal part of the time */
    public static Trace of(String name, String label, List<Long> values) {
        double peak = Math.max(1, Collections.max(values));
        String steps = IntStream.range(0, values.size())
                .mapToObj(part -> "V" + Canvas.round(100 - 100 * values.get(part) / peak) + "H"
                        + Canvas.round(100.0 * (part + 1) / values.size()))
                .collect(joining());
        return new Trace(name, label, "M0 100" + steps + "V100");
    }
}
