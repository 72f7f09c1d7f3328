package etlbench.harness;

import static java.util.stream.Collectors.joining;

import etlbench.files.TemporaryFolder;
import etlbench.harness.process.Measurement;
import etlbench.harness.process.Supervisor;
import etlbench.method.Job;
import etlbench.method.Launch;
import etlbench.method.Method;
import etlbench.postgres.Endpoint;
import etlbench.postgres.Endpoints;
import etlbench.progress.Progress;
import etlbench.results.Results;
import etlbench.results.Status;
import etlbench.results.Trial;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One trial: reset, spawn, measure, validate. It treats every method alike. */
record TrialRunner(
        Server source,
        Server target,
        ScratchSpace scratchSpace,
        ServerMeter meter,
        Workload workload,
        SourceFiles files,
        Results.Limits limits,
        Duration delay,
        Path logFolder,
        Progress progress) {
    private static final Logger LOG = LoggerFactory.getLogger(TrialRunner.class);
    private static final String REHEARSAL_TABLE =
            "CREATE TABLE public.rehearsal (id bigint, amount float8, note text);";
    private static final String TARGET = "The target server";
    private static final String LOG_FILE = "output.log";

    /** A method with its tables and its work folder, which start empty and last until this is closed. */
    record Stage(
            TrialRunner runner,
            Method method,
            String label,
            ScratchSpace.Database database,
            TemporaryFolder folder,
            Validation validation)
            implements AutoCloseable {
        Endpoint scratch() {
            return database.endpoint();
        }

        /** @param carryOn asked at every sample; when it says no, the method is killed */
        Measurement run(BooleanSupplier carryOn) {
            return runner.measure(method, database, folder, label, carryOn);
        }

        Validation.Verdict judge(Measurement measurement) {
            runner.progress.status(label + ": validating");
            if (runner.source.ask(runner.workload::isOutdated)) {
                return new Validation.Verdict(
                        Status.UNVERIFIED,
                        validation.sourceRows(),
                        null,
                        null,
                        List.of("the definition of a source table changed"));
            }
            return measurement.succeeded()
                    ? validation.judge()
                    : new Validation.Verdict(
                            runner.failure(measurement), validation.sourceRows(), null, null, List.of());
        }

        /** Returns where the method's output now is. */
        String keepLog(String suffix) {
            Path kept = runner.logFolder.resolve(method.name() + "-" + suffix + ".log");
            Logs.keep(
                    folder.resolve(LOG_FILE), kept, new Endpoints(runner.source.endpoint(), runner.target.endpoint()));
            return kept.toString();
        }

        @Override
        public void close() {
            try (database) {
                folder.close();
            }
        }
    }

    Trial run(Method method, int round, String label) {
        try (Stage stage = stage(method, label)) {
            ServerMeter.Reading start = meter.read();
            Measurement measurement = stage.run(() -> true);
            ServerMeter.Reading spent = meter.read().since(start);

            Validation.Verdict verdict = stage.judge(measurement);
            OptionalLong installed = method.installedBytes(measurement.loadedFiles());
            return new Trial(
                    round,
                    verdict.status(),
                    measurement.seconds(),
                    measurement.peakMemoryBytes(),
                    measurement.memoryTrace(),
                    measurement.cpuSeconds(),
                    spent.sourceCpuSeconds(),
                    spent.targetCpuSeconds(),
                    spent.walBytes(),
                    installed.isPresent() ? installed.getAsLong() : null,
                    verdict.sourceRows(),
                    verdict.targetRows(),
                    verdict.targetBytes(),
                    verdict.notes(),
                    verdict.status().failed() ? stage.keepLog(Integer.toString(round)) : null);
        }
    }

    Stage stage(Method method, String label) {
        progress.status(label + ": preparing");
        workload.spelledNames().forEach(table -> files.of(source.endpoint(), table));
        // If the reset fails, the benchmark ends, and the scratch space drops the database.
        ScratchSpace.Database scratch = scratchSpace.create(workload.encoding());
        Validation validation = reset(scratch);
        return new Stage(this, method, label, scratch, TemporaryFolder.create(), validation);
    }

    TrialRunner with(Workload other) {
        return new TrialRunner(source, target, scratchSpace, meter, other, files, limits, delay, logFolder, progress);
    }

    private Validation reset(ScratchSpace.Database scratch) {
        scratch.define(workload.definition(), TARGET);
        if (workload.ownSource()) {
            source.execute("VACUUM "
                    + workload.tables().stream()
                            .map(table -> table.name().sql())
                            .collect(joining(", ")));
            source.execute("CHECKPOINT");
        }
        Validation validation = new Validation(source, scratch.endpoint(), workload.tables());
        // Or this trial would pay for the last one's writes.
        if (target.askIfAllowed(session -> session.execute("CHECKPOINT")).isEmpty()) {
            LOG.debug("The target's role may not ask for a checkpoint");
        }
        return validation;
    }

    private Measurement measure(
            Method method,
            ScratchSpace.Database scratch,
            TemporaryFolder folder,
            String label,
            BooleanSupplier carryOn) {
        // The name by which the method's sessions on the source are told from the user's.
        String application = "bench_trial_" + UUID.randomUUID().toString().substring(0, 8);
        Endpoint from = source.endpoint().withOption("application_name", application);
        List<String> tables = workload.spelledNames();

        Measurement total = Measurement.NOTHING;
        try (DelayedLink toSource = new DelayedLink(from, delay);
                DelayedLink toTarget = new DelayedLink(scratch.endpoint(), delay)) {
            for (List<String> share :
                    method.traits().manyTables() && method.traits().inputs().contains(Job.TABLE)
                            ? List.of(tables)
                            : tables.stream().map(List::of).toList()) {
                Launch launch = method.launch(new Job(
                        toSource.entrance(),
                        toTarget.entrance(),
                        share,
                        folder.resolve("work"),
                        files.of(source.endpoint(), share.get(0))));
                Supervisor supervisor =
                        launch.containerIdFile().map(Supervisor::ofContainer).orElseGet(Supervisor::new);
                LOG.debug("Starting {}", launch.command().command());
                double earlier = total.seconds();
                total = total.then(supervisor.run(
                        launch.command(),
                        folder.resolve(LOG_FILE),
                        limits.timeoutSeconds() - earlier,
                        limits.memoryBytes(),
                        seconds -> {
                            progress.status(label + ": " + (long) (earlier + seconds) + " s");
                            return carryOn.getAsBoolean();
                        }));
                if (!total.succeeded()) {
                    break;
                }
            }
            return total;
        } finally {
            // Also after a success: work that a server finishes once the clock has stopped does not count.
            scratch.endSessions();
            source.endSessions("application_name = '" + application + "'");
        }
    }

    private Status failure(Measurement measurement) {
        return switch (measurement.ending()) {
            case TIMED_OUT -> Status.fail("timeout " + limits.timeoutSeconds() + "s");
            case OUT_OF_MEMORY -> Status.OUT_OF_MEMORY;
            case EXITED, KILLED -> Status.fail("exit code " + measurement.exitCode());
        };
    }

    /** Lets a method finish its build on a tiny table, between two scratch databases. */
    boolean rehearse(ProcessBuilder command) {
        try (ScratchSpace.Database from = scratchSpace.create(workload.encoding());
                ScratchSpace.Database to = scratchSpace.create(workload.encoding());
                TemporaryFolder folder = TemporaryFolder.create()) {
            from.define(
                    REHEARSAL_TABLE + "INSERT INTO public.rehearsal SELECT n, n, n FROM generate_series(1, 100) n",
                    TARGET);
            to.define(REHEARSAL_TABLE, TARGET);
            command.environment()
                    .putAll(new Job(
                                    from.endpoint(),
                                    to.endpoint(),
                                    List.of("rehearsal"),
                                    folder.path(),
                                    files.of(from.endpoint(), "rehearsal"))
                            .toVariables());
            return new Supervisor()
                    .run(
                            command,
                            folder.resolve(LOG_FILE),
                            (double) limits.timeoutSeconds(),
                            limits.memoryBytes(),
                            seconds -> true)
                    .succeeded();
        }
    }
}
