package etlbench.results;

import java.util.List;
import java.util.Map;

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

    public Results with(String method, Trial trial) {
        return new Results(
                formatVersion,
                startedAt,
                benchVersion,
                machine,
                source,
                target,
                input,
                limits,
                methods.stream()
                        .map(result -> result.name().equals(method) ? result.with(trial) : result)
                        .toList());
    }

    public long count(Status.Kind kind) {
        return methods.stream().filter(method -> method.status().kind() == kind).count();
    }
}
