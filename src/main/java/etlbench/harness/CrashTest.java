package etlbench.harness;

import etlbench.harness.process.Measurement;
import etlbench.method.Method;
import etlbench.results.Crash;
import etlbench.results.MethodResult;
import etlbench.results.Status;
import etlbench.results.Trial;
import java.util.Map;
import java.util.Optional;

/** Kills a method half-way, runs it again on what it left, and judges that by what the target server saw. */
record CrashTest(TrialRunner runner, Method method) {
    private static final double KILL_AT = 0.5;
    // Past this a method may have been done, and a second run that writes little proves nothing.
    private static final double TOO_LATE = 0.8;
    private static final double MOST_REWRITTEN = 0.75;
    // Tables grow by whole pages, and methods make small ones of their own.
    private static final long LEAST_BYTES = 2 << 20;
    private static final int ATTEMPTS = 3;

    /** @param undisturbed the method's ordinary trials, which show how much the tables will grow */
    Crash run(MethodResult undisturbed) {
        if (!undisturbed.status().equals(Status.PASS)) {
            return Crash.untested("it did not pass without a kill");
        }
        double fullBytes = undisturbed.median(Trial::targetBytes).orElse(0.0);
        if (fullBytes < LEAST_BYTES) {
            return Crash.untested("under 2 MiB is too little to catch half-way; use more rows");
        }
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            try (TrialRunner.Stage stage = runner.stage(method, "[crash] " + method.name())) {
                Optional<Crash> crash = attempt(stage, fullBytes);
                if (crash.isPresent()) {
                    return crash.get();
                }
            }
        }
        return Crash.untested("too quick to catch half-way; use more rows");
    }

    /** Empty when the kill came too late. */
    private static Optional<Crash> attempt(TrialRunner.Stage stage, double fullBytes) {
        TargetWatch watch = new TargetWatch(stage.scratch());
        long emptyBytes = watch.bytes();
        Measurement first = watch.follow(stage, emptyBytes + KILL_AT * fullBytes);
        if (first.ending() != Measurement.Ending.KILLED) {
            return first.succeeded()
                    ? Optional.empty()
                    : Optional.of(Crash.untested("it stopped before the kill: "
                            + stage.judge(first).status().reason()));
        }
        // The server may have stored more since the last look, or have dropped a table that was never committed.
        double killedAt = (Math.max(watch.lastBytes(), watch.bytes()) - emptyBytes) / fullBytes;
        return killedAt > TOO_LATE ? Optional.empty() : Optional.of(runAgain(stage, killedAt, fullBytes));
    }

    private static Crash runAgain(TrialRunner.Stage stage, double killedAt, double fullBytes) {
        TargetWatch watch = new TargetWatch(stage.scratch());
        Map<Long, Long> before = watch.writes();
        Measurement second = watch.follow(stage, Double.POSITIVE_INFINITY);
        Validation.Verdict verdict = stage.judge(second);
        Status status = verdict.status();
        if (status.equals(Status.UNVERIFIED)) {
            return Crash.untested("the source changed");
        }
        if (!second.succeeded()) {
            return new Crash(
                    Crash.Verdict.STUCK,
                    killedAt,
                    null,
                    "the second run failed: " + status.reason(),
                    stage.keepLog("crash"));
        }
        long written = watch.writes().entrySet().stream()
                .mapToLong(table -> table.getValue() - before.getOrDefault(table.getKey(), 0L))
                .sum();
        // A table's counts go with it, so rows that passed through a staging table show only as space.
        double rewritten =
                Math.max(written / (double) Math.max(1, verdict.sourceRows()), watch.vanishedBytes() / fullBytes);
        if (status.failed()) {
            String reason = verdict.notes().stream().findFirst().orElse(status.reason());
            return new Crash(Crash.Verdict.CORRUPTS, killedAt, rewritten, reason, stage.keepLog("crash"));
        }
        return new Crash(
                rewritten <= MOST_REWRITTEN ? Crash.Verdict.RESUMES : Crash.Verdict.RESTARTS,
                killedAt,
                rewritten,
                "",
                null);
    }
}
