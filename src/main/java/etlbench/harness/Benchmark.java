package etlbench.harness;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import etlbench.dataset.Datasets;
import etlbench.files.TemporaryFolder;
import etlbench.method.Job;
import etlbench.method.Method;
import etlbench.postgres.Endpoints;
import etlbench.postgres.Session;
import etlbench.postgres.Side;
import etlbench.progress.Progress;
import etlbench.progress.Units;
import etlbench.results.Crash;
import etlbench.results.MethodResult;
import etlbench.results.Results;
import etlbench.results.Trial;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;

/**
 * A benchmark from start to end: workload, methods, schedule, trials, crash tests.
 *
 * @param delay what is added to each round trip between a method and a server
 * @param logFolder where the logs of failed trials go
 */
public record Benchmark(
        Instant startedAt,
        Endpoints endpoints,
        Subject subject,
        Field field,
        OptionalInt runs,
        OptionalLong timeoutSeconds,
        OptionalLong memoryLimitBytes,
        Duration delay,
        boolean crashTest,
        Path logFolder) {
    private static final long DEFAULT_TIMEOUT_SECONDS = 600;
    private static final int SHOWN_NOTES = 3;
    private static final double FULL_BYTES = 3e9;

    /** @param save given the results so far, after each trial and at the end */
    public Results run(Progress progress, Consumer<Results> save) {
        try (Server source = new Server(endpoints.source(), Side.SOURCE);
                Server target = new Server(endpoints.target(), Side.TARGET);
                ScratchSpace scratchSpace = new ScratchSpace(target, progress);
                SourceFiles files = new SourceFiles(field.input(), progress)) {
            TemporaryFolder.removeLeftovers();
            int sourceVersion = source.ask(Session::version);
            field.requireNamed(sourceVersion);
            Workload workload = Workload.of(subject, source, progress);
            List<Field.Entry> entries = field.ready(endpoints, sourceVersion, progress);
            Results results = describe(source, target, workload, entries, sourceVersion);
            TrialRunner runner = new TrialRunner(
                    source,
                    target,
                    scratchSpace,
                    new ServerMeter(source, target),
                    workload,
                    files,
                    results.limits(),
                    delay,
                    logFolder,
                    progress);

            List<Method> methods = entries.stream()
                    .filter(entry -> entry.notRun() == null)
                    .map(Field.Entry::method)
                    .toList();
            for (Method method : methods) {
                progress.status("Preparing " + method.name());
                method.prepare(field.input(), runner::rehearse);
            }
            return runTrials(methods, runner, results, progress, save);
        }
    }

    private Results runTrials(
            List<Method> methods, TrialRunner first, Results empty, Progress progress, Consumer<Results> save) {
        Schedule schedule = new Schedule(runs);
        Set<String> finished = new HashSet<>();
        Results results = empty;
        TrialRunner runner = first;
        for (int round = 1; round <= schedule.rounds(); round++) {
            for (Method method : Schedule.order(methods, round)) {
                if (finished.contains(method.name())) {
                    continue;
                }
                String label = "[" + round + "/" + schedule.rounds() + "] " + method.name();
                runner = upToDate(runner, progress);
                Trial trial = runner.run(method, round, label);
                results = results.with(method.name(), result -> result.with(trial));
                save.accept(results);
                progress.note(label + ": " + trial.status() + " in " + Units.decimal(trial.seconds(), 2) + " s, "
                        + Units.bytes(
                                requireNonNullElse(trial.peakMemoryBytes(), 0L).doubleValue())
                        + (trial.log() == null
                                ? ""
                                : ". "
                                        + trial.notes().stream()
                                                .limit(SHOWN_NOTES)
                                                .map(note -> note + ". ")
                                                .collect(joining())
                                        + Logs.summary(Path.of(trial.log()))));
                if (!schedule.repeatsAfter(trial)) {
                    finished.add(method.name());
                }
            }
        }
        for (Method method : crashTest ? methods : List.<Method>of()) {
            runner = upToDate(runner, progress);
            Crash crash = new CrashTest(runner, method)
                    .run(results.method(method.name()).orElseThrow());
            results = results.with(method.name(), result -> result.with(crash));
            save.accept(results);
            progress.note("[crash] " + method.name() + ": " + crash);
        }
        save.accept(results);
        return results;
    }

    /** A live source's tables may be altered between two trials. */
    private TrialRunner upToDate(TrialRunner runner, Progress progress) {
        return runner.source().ask(runner.workload()::isOutdated)
                ? runner.with(Workload.of(subject, runner.source(), progress))
                : runner;
    }

    private Results describe(
            Server source, Server target, Workload workload, List<Field.Entry> entries, int sourceVersion) {
        long rows = source.ask(session -> workload.tables().stream()
                .mapToLong(table -> session.number("SELECT count(*) FROM " + table.from()))
                .sum());
        // The usual timeout suits the full dataset, and grows with anything larger.
        double size = Math.max(1, Math.max(rows / (1.05 * Datasets.FULL_ROWS), workload.bytes() / FULL_BYTES));
        Results.Limits limits = new Results.Limits(
                timeoutSeconds.orElse(Math.round(DEFAULT_TIMEOUT_SECONDS * size)),
                // The other half is for the servers and their cache.
                memoryLimitBytes.orElse(ThisMachine.memoryBytes() / 2));
        List<MethodResult> methods = new ArrayList<>();
        for (Field.Entry entry : entries) {
            Method.Traits traits = entry.method().traits();
            String version = entry.notRun() == null
                    ? entry.method().version(sourceVersion).orElse(null)
                    : null;
            methods.add(new MethodResult(
                    traits.name(),
                    traits.description(),
                    version,
                    traits.needs(),
                    traits.checkpoint(),
                    traits.easiness(),
                    entry.notRun(),
                    List.of(),
                    null));
        }
        return new Results(
                Results.FORMAT_VERSION,
                startedAt.toString(),
                requireNonNullElse(Benchmark.class.getPackage().getImplementationVersion(), "unreleased"),
                ThisMachine.describe(),
                source.describe(),
                target.describe(),
                new Results.Input(
                        workload.name()
                                + (field.input().equals(Job.TABLE) ? "" : " from " + field.input())
                                + (delay.isZero() ? "" : " over " + delay.toMillis() + " ms"),
                        workload.origin(),
                        workload.spelledNames(),
                        rows,
                        workload.bytes()),
                limits,
                methods);
    }
}
