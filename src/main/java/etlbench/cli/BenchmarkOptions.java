package etlbench.cli;

import etlbench.dataset.Dataset;
import etlbench.failure.Failure;
import etlbench.harness.Benchmark;
import etlbench.harness.Field;
import etlbench.harness.Subject;
import etlbench.harness.TableSample;
import etlbench.local.LocalPair;
import etlbench.method.Job;
import etlbench.method.Methods;
import etlbench.postgres.Endpoint;
import etlbench.postgres.Endpoints;
import etlbench.report.ReportFiles;
import etlbench.report.TextReport;
import etlbench.results.Results;
import etlbench.results.Status;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What {@code test-all} and {@code test-etl} share: their flags, and the run itself. */
final class BenchmarkOptions {
    @Mixin
    private DatasetOption dataset;

    @Option(
            names = "--table",
            paramLabel = "T",
            description = "Benchmark this table of your own source instead. Repeatable.")
    private List<String> tables = new ArrayList<>();

    @Option(
            names = "--sample",
            paramLabel = "ROWS",
            converter = Quantities.Rows.class,
            description = "Read this many rows of each --table once, into the private pair, and benchmark there.")
    private @Nullable Long sample;

    @Option(
            names = "--from",
            paramLabel = "KIND",
            description =
                    "table (the default), or csv, parquet or hdf5: write each table to such a file, and benchmark loading that.")
    private String input = Job.TABLE;

    @Option(
            names = "--crash-test",
            description = "Also kill each method half-way, run it again, and see whether it resumes.")
    private boolean crashTest;

    @Option(
            names = "--runs",
            paramLabel = "N",
            converter = Quantities.Count.class,
            description = "Runs of each method. Default: 3, or 1 if it fails or takes over a minute.")
    private @Nullable Integer runs;

    @Option(
            names = "--timeout",
            paramLabel = "SECONDS",
            converter = Quantities.Count.class,
            description = "End a trial after this long. Default: 600, more for tables larger than full.")
    private @Nullable Integer timeout;

    @Option(
            names = "--memory-limit",
            paramLabel = "SIZE",
            converter = Quantities.Size.class,
            description = "End a trial that holds more, such as 2g. Default: half of this machine's memory.")
    private @Nullable Long memoryLimit;

    @Option(
            names = "--delay",
            paramLabel = "MS",
            converter = Quantities.Count.class,
            description = "Simulate distant servers: add this much to every round trip of a method.")
    private int delay;

    @Option(names = "--out", paramLabel = "DIR", description = "Write the reports here. Default: the current folder.")
    private Path out = Path.of("");

    @Option(names = "--rebuild", description = "Build the plugins again first.")
    private boolean rebuild;

    @Mixin
    private MethodOptions methodOptions;

    @Mixin
    private ConnectionOptions connections;

    /** @param names the methods to run; none means all that are ready */
    int run(List<String> names) {
        if (dataset.isGiven() && !tables.isEmpty()) {
            throw Failure.refused("Pass either --dataset or --table, not both.");
        }
        if (sample != null && (tables.isEmpty() || connections.namesTarget())) {
            throw Failure.refused(
                    "--sample copies rows of your own tables to the private pair. Pass it with --table, and without --target.");
        }
        if (!input.equals(Job.TABLE) && !Job.FILES.contains(input)) {
            throw Failure.refused("--from takes table, " + String.join(", ", Job.FILES) + ".");
        }
        Methods methods = methodOptions.discover();
        Field field = new Field(
                names.isEmpty()
                        ? methods.all()
                        : names.stream().map(methods::named).distinct().toList(),
                !names.isEmpty(),
                rebuild,
                input);
        field.requireNamed(0);
        Optional<Dataset> builtIn = tables.isEmpty() ? Optional.of(dataset.dataset()) : Optional.empty();
        Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        ReportFiles files = new ReportFiles(out, now);

        if (sample != null) {
            Endpoint source = connections.source();
            try (LocalPair pair = new LocalPair(LocalPair.Kind.PRIVATE)) {
                Endpoints local = pair.start(Terminal.STDERR);
                try (TableSample taken = new TableSample(local.source(), Terminal.STDERR)) {
                    Subject.Sampled subject = taken.take(source, tables, sample, Terminal.STDERR);
                    LocalPair.allowPageReads(subject.database());
                    Endpoints endpoints = new Endpoints(subject.database(), local.target());
                    ConnectionOptions.announce(endpoints, "the private pair, which holds the sample");
                    return run(now, endpoints, subject, field, files);
                }
            }
        }
        if (builtIn.isEmpty() || connections.areGiven()) {
            Endpoints endpoints = connections.both();
            Subject subject = builtIn.<Subject>map(
                            data -> new Subject.BuiltIn(data, LocalPair.isLastingSource(endpoints.source())))
                    .orElse(new Subject.UsersTables(tables));
            return run(now, endpoints, subject, field, files);
        }
        try (LocalPair pair = new LocalPair(LocalPair.Kind.PRIVATE)) {
            Endpoints endpoints = pair.start(Terminal.STDERR);
            ConnectionOptions.announce(endpoints, "the private pair, since no servers are set");
            return run(now, endpoints, new Subject.BuiltIn(builtIn.get(), true), field, files);
        }
    }

    private int run(Instant now, Endpoints endpoints, Subject subject, Field field, ReportFiles files) {
        Results results = new Benchmark(
                        now,
                        endpoints,
                        subject,
                        field,
                        runs == null ? OptionalInt.empty() : OptionalInt.of(runs),
                        timeout == null ? OptionalLong.empty() : OptionalLong.of(timeout),
                        memoryLimit == null ? OptionalLong.empty() : OptionalLong.of(memoryLimit),
                        Duration.ofMillis(delay),
                        crashTest,
                        files.logFolder())
                .run(Terminal.STDERR, files::save);
        Terminal.STDERR.result(TextReport.summary(results));
        Terminal.STDERR.note("Wrote " + files);
        return results.count(Status.Kind.FAIL) == 0 ? Main.DONE : Main.FAILED;
    }
}
