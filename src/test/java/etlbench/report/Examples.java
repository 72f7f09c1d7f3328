package etlbench.report;

import etlbench.files.Folders;
import etlbench.results.Crash;
import etlbench.results.MethodResult;
import etlbench.results.Results;
import etlbench.results.Status;
import etlbench.results.Trial;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Results to render. */
final class Examples {
    static final Results.Machine MACHINE = new Results.Machine("Linux", "A processor", 2, 8L << 30, "Java 17");

    private Examples() {}

    /** With no seconds, one that never ran. */
    static MethodResult method(String name, Status status, int mebibytes, double... seconds) {
        List<Trial> trials = IntStream.range(0, seconds.length)
                .mapToObj(index -> new Trial(
                        index + 1,
                        status,
                        seconds[index],
                        (long) mebibytes << 20,
                        List.of(1L << 20, (long) mebibytes << 20),
                        0.5,
                        null,
                        1.25,
                        3L << 20,
                        32_610_714L,
                        1000,
                        status.failed() ? 999L : 1000L,
                        65536L,
                        status.failed() ? List.of("public.t has 999 of 1,000 rows") : List.of(),
                        null))
                .toList();
        return new MethodResult(
                name, "a method", null, List.of(), false, 3, seconds.length == 0 ? status : null, trials, null);
    }

    static MethodResult passed(String name, int mebibytes, double... seconds) {
        return method(name, Status.PASS, mebibytes, seconds);
    }

    static Crash crash(Crash.Verdict verdict, double rewritten) {
        return new Crash(verdict, 0.5, rewritten, "", null);
    }

    static MethodResult described(MethodResult method, String description, int easiness, String... needs) {
        return new MethodResult(
                method.name(),
                description,
                "1.2",
                List.of(needs),
                true,
                easiness,
                method.notRun(),
                method.trials(),
                method.crash());
    }

    /** The one that failed would otherwise win everything. */
    static List<MethodResult> field() {
        return List.of(
                method("absent", Status.skip("needs a, b"), 0),
                described(passed("lean", 8, 4.0, 4.2, 4.1), "a *lean* | method", 4)
                        .with(new Crash(Crash.Verdict.STUCK, 0.5, null, "the second run failed: exit code 1", null)),
                described(method("=lossy", Status.fail("count mismatch"), 1, 0.1), "a method", 5)
                        .with(Crash.untested("it did not pass without a kill")),
                described(passed("quick", 50, 2.0, 1.0, 9.0 / 8), "a method", 2, "a superuser on the source")
                        .with(crash(Crash.Verdict.RESTARTS, 1)),
                passed("close", 50, 1.5, 1.9, 2.5).with(crash(Crash.Verdict.RESUMES, 0.55)));
    }

    static Results results(String startedAt, String dataset, long rows, List<MethodResult> methods) {
        return results(MACHINE, startedAt, dataset, rows, methods);
    }

    static Results results(
            Results.Machine machine, String startedAt, String dataset, long rows, List<MethodResult> methods) {
        // A private pair has another port each time.
        Results.Server server = new Results.Server(
                "me@localhost:" + (5412 + startedAt.length()) + "/db", "18.1", Map.of("fsync", "on"));
        return new Results(
                1,
                startedAt,
                "1.0.0",
                machine,
                server,
                server,
                new Results.Input(dataset, "generated", List.of("t"), rows, 65536),
                new Results.Limits(600, 4L << 30),
                methods);
    }

    static Path save(Path file, Results results) {
        Folders.replace(file, JsonReport.render(results));
        return file;
    }
}
