package etlbench.results;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Puts stored benchmarks together, but only those that ran on the same rows in the same place. */
public final class Merger {
    private Merger() {}

    /** One for each place and dataset, and within a place the largest first. */
    public static List<Results> merge(List<Results> stored) {
        Map<Object, Map<Object, Results>> places = new LinkedHashMap<>();
        stored.stream()
                .sorted(Comparator.comparing(Results::startedAt))
                .forEach(results -> places.computeIfAbsent(results.place(), place -> new LinkedHashMap<>())
                        .merge(
                                List.of(
                                        results.input().dataset(),
                                        results.input().origin(),
                                        results.input().rows()),
                                results,
                                Merger::merge));
        return places.values().stream()
                .flatMap(place -> place.values().stream()
                        .sorted(Comparator.comparingLong(
                                results -> -results.input().rows())))
                .toList();
    }

    private static Results merge(Results older, Results newer) {
        Map<String, MethodResult> methods = new LinkedHashMap<>();
        Stream.concat(older.methods().stream(), newer.methods().stream())
                .forEach(method -> methods.merge(method.name(), method, MethodResult::followedBy));
        return newer.with(List.copyOf(methods.values()));
    }
}
