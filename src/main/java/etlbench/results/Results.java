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
    public record Server(String endpoint, String version, Map<String, String> settings) {
        /** Without the role, the port and the database, of which a private pair has new ones each time. */
        private Object identity() {
            return List.of(endpoint.replaceAll("^.*@|:\\d+/.*$", ""), version, settings);
        }
    }

    /** What was copied; {@code origin} says whether the rows are real or generated. */
    public record Input(String dataset, String origin, List<String> tables, long rows, long bytes) {}

    /** Where a trial is ended. */
    public record Limits(long timeoutSeconds, long memoryBytes) {}

    /** Results from a file that does not say where they were measured. */
    public static Results unattributed(String file, String dataset, List<MethodResult> methods) {
        long rows = methods.stream()
                .flatMap(method -> method.trials().stream())
                .mapToLong(Trial::sourceRows)
                .max()
                .orElse(0);
        Server unknown = new Server("", "", Map.of());
        return new Results(
                FORMAT_VERSION,
                "",
                "",
                new Machine(file, "", 0, 0, ""),
                unknown,
                unknown,
                new Input(dataset, "from " + file, List.of(), rows, 0),
                new Limits(0, 0),
                methods);
    }

    /** Whether the machine, the servers and the limits are known. */
    public boolean attributed() {
        return machine.cores() > 0;
    }

    /** Equal for benchmarks whose figures may be ranked together. */
    public Object place() {
        return List.of(machine, source.identity(), target.identity());
    }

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
