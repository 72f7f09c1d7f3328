package etlbench.harness;

import static java.util.stream.Collectors.joining;

import etlbench.failure.Failure;
import etlbench.files.TemporaryFolder;
import etlbench.harness.process.Measurement;
import etlbench.harness.process.Supervisor;
import etlbench.method.Job;
import etlbench.method.Launch;
import etlbench.method.Method;
import etlbench.postgres.DatabaseFailure;
import etlbench.postgres.Endpoint;
import etlbench.postgres.Endpoints;
import etlbench.postgres.Session;
import etlbench.postgres.Side;
import etlbench.progress.Progress;
import etlbench.results.Results;
import etlbench.results.Status;
import etlbench.results.Trial;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One trial: reset, spawn, measure, validate. It treats every method alike. */
record TrialRunner(
        Server source,
        Server target,
        ScratchSpace scratchSpace,
        ServerMeter meter,
        Workload workload,
        Results.Limits limits,
        Path logFolder,
        Progress progress) {
    private static final Logger LOG = LoggerFactory.getLogger(TrialRunner.class);
    private static final String REHEARSAL_TABLE =
            "CREATE TABLE public.rehearsal (id bigint, amount float8, note text);";

    Trial run(Method method, int round, String label) {
        progress.status(label + ": preparing");
        try (ScratchSpace.Database scratch = scratchSpace.create(workload.encoding());
                TemporaryFolder folder = TemporaryFolder.create()) {
            Validation validation = reset(scratch);
            Path log = folder.resolve("output.log");

            ServerMeter.Reading start = meter.read();
            Measurement measurement = measure(method, scratch, folder, log, label);
            ServerMeter.Reading spent = meter.read().since(start);

            progress.status(label + ": validating");
            Validation.Verdict verdict = source.ask(workload::isOutdated)
                    ? new Validation.Verdict(
                            Status.UNVERIFIED,
                            validation.sourceRows(),
                            null,
                            List.of("the definition of a source table changed"))
                    : measurement.succeeded()
                            ? validation.judge()
                            : new Validation.Verdict(failure(measurement), validation.sourceRows(), null, List.of());
            OptionalLong installed = method.installedBytes(measurement.loadedFiles());
            Path kept = logFolder.resolve(method.name() + "-" + round + ".log");
            if (verdict.status().failed()) {
                Logs.keep(log, kept, new Endpoints(source.endpoint(), target.endpoint()));
            }
            return new Trial(
                    round,
                    verdict.status(),
                    measurement.seconds(),
                    measurement.peakMemoryBytes(),
                    measurement.cpuSeconds(),
                    spent.sourceCpuSeconds(),
                    spent.targetCpuSeconds(),
                    spent.walBytes(),
                    installed.isPresent() ? installed.getAsLong() : null,
                    verdict.sourceRows(),
                    verdict.targetRows(),
                    verdict.notes(),
                    verdict.status().failed() ? kept.toString() : null);
        }
    }

    TrialRunner with(Workload other) {
        return new TrialRunner(source, target, scratchSpace, meter, other, limits, logFolder, progress);
    }

    private Validation reset(ScratchSpace.Database scratch) {
        try {
            define(scratch, workload.definition());
        } catch (DatabaseFailure e) {
            throw Failure.refused("The target server cannot hold the tables: " + e.getMessage(), e);
        }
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

    private static void define(ScratchSpace.Database database, String definition) {
        try (Session session = Session.open(database.endpoint(), Side.TARGET)) {
            session.transaction(() -> session.execute(definition));
        }
    }

    private Measurement measure(
            Method method, ScratchSpace.Database scratch, TemporaryFolder folder, Path log, String label) {
        // The name by which the method's sessions on the source are told from the user's.
        String application = "bench_trial_" + UUID.randomUUID().toString().substring(0, 8);
        Endpoint from = source.endpoint().withOption("application_name", application);
        List<String> tables = workload.spelledNames();

        Measurement total = Measurement.NOTHING;
        try {
            for (List<String> share : method.traits().manyTables()
                    ? List.of(tables)
                    : tables.stream().map(List::of).toList()) {
                Launch launch = method.launch(new Job(from, scratch.endpoint(), share, folder.resolve("work")));
                Supervisor supervisor =
                        launch.containerIdFile().map(Supervisor::ofContainer).orElseGet(Supervisor::new);
                LOG.debug("Starting {}", launch.command().command());
                double earlier = total.seconds();
                total = total.then(supervisor.run(
                        launch.command(),
                        log,
                        limits.timeoutSeconds() - earlier,
                        limits.memoryBytes(),
                        seconds -> progress.status(label + ": " + (long) (earlier + seconds) + " s")));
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
        return Status.fail(
                switch (measurement.ending()) {
                    case TIMED_OUT -> "timeout " + limits.timeoutSeconds() + "s";
                    case OUT_OF_MEMORY -> "out of memory";
                    case EXITED -> "exit code " + measurement.exitCode();
                });
    }

    /** Lets a method finish its build on a tiny table, between two scratch databases. */
    boolean rehearse(ProcessBuilder command) {
        try (ScratchSpace.Database from = scratchSpace.create(workload.encoding());
                ScratchSpace.Database to = scratchSpace.create(workload.encoding());
                TemporaryFolder folder = TemporaryFolder.create()) {
            define(
                    from,
                    REHEARSAL_TABLE + "INSERT INTO public.rehearsal SELECT n, n, n FROM generate_series(1, 100) n");
            define(to, REHEARSAL_TABLE);
            command.environment()
                    .putAll(new Job(from.endpoint(), to.endpoint(), List.of("rehearsal"), folder.path()).toVariables());
            return new Supervisor()
                    .run(
                            command,
                            folder.resolve("output.log"),
                            (double) limits.timeoutSeconds(),
                            limits.memoryBytes(),
                            seconds -> {})
                    .succeeded();
        }
    }
}
