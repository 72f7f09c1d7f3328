package etlbench.results;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One dataset at two or more sizes, measured in one place. The smallest comes first. */
public record Growth(List<Results> sizes) {
    // Between sizes that are closer than this, a slope would be mostly noise.
    private static final double LEAST_STEP = 1.5;
    private static final Pattern SIZE_IN_NAME = Pattern.compile("^(full|\\d+(\\.\\d+)?[km]?)( of |\\b)");

    /** A figure at two sizes, and the straight line through them. */
    public record Trend(long lowRows, Sample low, long highRows, Sample high) {
        /** Whether the larger size took more, beyond the noise. */
        public boolean rises() {
            return high.median() > low.median() && high.differsFrom(low);
        }

        public double perRow() {
            return rises() ? (high.median() - low.median()) / (highRows - lowRows) : 0;
        }

        public double at(long rows) {
            double onLine = high.median() + perRow() * (rows - highRows);
            // Followed to the left, a steep line would fall below nothing.
            return rows < lowRows ? Math.max(onLine, low.median() * rows / lowRows) : onLine;
        }
    }

    public static List<Growth> of(List<Results> benchmarks) {
        Map<Object, Deque<Results>> families = new LinkedHashMap<>();
        benchmarks.stream()
                .sorted(Comparator.comparingLong(results -> -results.input().rows()))
                .forEach(results -> {
                    String family =
                            SIZE_IN_NAME.matcher(results.input().dataset()).replaceFirst("");
                    Deque<Results> sizes =
                            families.computeIfAbsent(List.of(results.place(), family), key -> new ArrayDeque<>());
                    long rows = results.input().rows();
                    if (rows > 0
                            && (sizes.isEmpty()
                                    || rows * LEAST_STEP
                                            <= sizes.getFirst().input().rows())) {
                        sizes.addFirst(results);
                    }
                });
        return families.values().stream()
                .filter(sizes -> sizes.size() > 1)
                .map(sizes -> new Growth(List.copyOf(sizes)))
                .toList();
    }

    public Results largest() {
        return sizes.get(sizes.size() - 1);
    }

    /** Those that were tried at any size, in their order at the largest. */
    public List<String> methods() {
        return Stream.concat(Stream.of(largest()), sizes.stream())
                .flatMap(results -> Standing.order(results).stream())
                .filter(MethodResult::wasTried)
                .map(MethodResult::name)
                .distinct()
                .toList();
    }

    /** Through the two sizes at which the method passed that lie around {@code rows}, or else nearest to it. */
    public Optional<Trend> trend(String method, Function<Trial, @Nullable Number> figure, long rows) {
        NavigableMap<Long, Sample> points = new TreeMap<>();
        for (Results size : sizes) {
            size.method(method)
                    .flatMap(result -> result.passed(figure))
                    .ifPresent(sample -> points.put(size.input().rows(), sample));
        }
        if (points.size() < 2) {
            return Optional.empty();
        }
        Map.Entry<Long, Sample> high =
                points.ceilingEntry(Math.max(points.firstKey() + 1, Math.min(rows, points.lastKey())));
        Map.Entry<Long, Sample> low = points.lowerEntry(high.getKey());
        return Optional.of(new Trend(low.getKey(), low.getValue(), high.getKey(), high.getValue()));
    }

    /** Whether it is estimated to hold more than the limit, or has run out of memory on no more rows than these. */
    public boolean outgrows(String method, long rows, long limitBytes) {
        return trend(method, Trial::peakMemoryBytes, rows)
                        .filter(trend -> trend.at(rows) > limitBytes)
                        .isPresent()
                || sizes.stream()
                        .filter(size ->
                                size.input().rows() <= rows && size.limits().memoryBytes() >= limitBytes)
                        .flatMap(size -> size.method(method).stream())
                        .anyMatch(result -> result.status().equals(Status.OUT_OF_MEMORY));
    }
}
