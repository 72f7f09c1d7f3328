package etlbench.report;

import static java.util.stream.Collectors.joining;

import etlbench.progress.Units;
import etlbench.results.Results;
import java.util.List;

/** What a benchmark ran on, in words. */
final class Setting {
    /** A line with a label. One that continues the line above has none. */
    record Fact(String label, String text) {}

    private Setting() {}

    static List<Fact> facts(Results results) {
        if (!results.attributed()) {
            return List.of(new Fact("Dataset", input(results)), new Fact("Machine", machine(results)));
        }
        return List.of(
                new Fact("Date", results.startedAt()),
                new Fact("Dataset", input(results)),
                new Fact("Source", server(results.source())),
                new Fact("", settings(results.source())),
                new Fact("Target", server(results.target())),
                new Fact("", settings(results.target())),
                new Fact("Machine", machine(results) + ", " + results.machine().system()),
                new Fact(
                        "Versions",
                        "bench " + results.benchVersion() + ", "
                                + results.machine().java()),
                new Fact(
                        "Limits",
                        results.limits().timeoutSeconds() + " s and "
                                + Units.bytes((double) results.limits().memoryBytes()) + " for a trial"));
    }

    static String size(Results results) {
        Results.Input input = results.input();
        return input.dataset()
                + (results.attributed() || input.rows() > 0 ? ": " + Units.count(input.rows(), "row") : "");
    }

    static String input(Results results) {
        Results.Input input = results.input();
        return size(results)
                + (results.attributed()
                        ? " in " + Units.count(input.tables().size(), "table") + ", "
                                + Units.bytes((double) input.bytes())
                        : "")
                + " (" + input.origin() + ")";
    }

    static String machine(Results results) {
        Results.Machine machine = results.machine();
        return results.attributed()
                ? machine.processor() + ", " + Units.count(machine.cores(), "core") + ", "
                        + Units.bytes((double) machine.memoryBytes())
                : "machine not recorded";
    }

    private static String server(Results.Server server) {
        return server.endpoint() + ", PostgreSQL " + server.version();
    }

    private static String settings(Results.Server server) {
        return server.settings().entrySet().stream()
                .map(setting -> setting.getKey() + "=" + setting.getValue())
                .collect(joining(" "));
    }
}
