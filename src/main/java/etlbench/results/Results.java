package etlbench.results;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** One benchmark: where it ran, on what, and every trial. This is also the layout of the JSON file. */
public record Results(
        int formatVersion,
        String startedAt,
        String benchVersion,
        Machine machine,
        Server source,
        Server target,
        Input input,
        Limits limits,
        List<MethodResult> methods) {
    public static final int FORMAT_VERSION = 1;

    /** The machine that ran the methods. */
    public record Machine(String system, String processor, int cores, long memoryBytes, String java) {}

    /** A server, with the settings that bear on speed and durability. */
    public record Server(String endpoint, String version, Map<String, String> settings) {}

    /** What was copied; {@code origin} says whether the rows are real or generated. */
    public record Input(String dataset, String origin, List<String> tables, long rows, long bytes) {}

    /** Where a trial is ended. */
    public record Limits(long timeoutSeconds, long memoryBytes) {}

    public Optional<MethodResult> method(String name) {
        return methods.stream().filter(method -> method.name().equals(name)).findFirst();
    }

    /** With one method's result changed. */
    public Results with(String name, UnaryOperator<MethodResult> change) {
        return with(methods.stream()
                .map(method -> method.name().equals(name) ? change.apply(method) : method)
                .toList());
    }

    public Results with(List<MethodResult> others) {
        return new Results(formatVersion, startedAt, benchVersion, machine, source, target, input, limits, others);
    }

    public long count(Status.Kind kind) {
        return methods.stream().filter(method -> method.status().kind() == kind).count();
    }
}
