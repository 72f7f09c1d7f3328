package etlbench.cli;

import etlbench.harness.Benchmark;
import etlbench.harness.Field;
import etlbench.harness.Subject;
import etlbench.harness.goals.Goal;
import etlbench.harness.goals.SpeedBenchmark;
import etlbench.harness.goals.Timing;
import etlbench.harness.goals.Work;
import etlbench.local.LocalPair;
import etlbench.method.Job;
import etlbench.method.Methods;
import etlbench.postgres.Endpoints;
import etlbench.progress.Units;
import etlbench.report.ReportFiles;
import etlbench.report.TextTable;
import etlbench.results.Results;
import etlbench.results.Sample;
import etlbench.results.Status;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description =
                "Measure the engine against its speed goals, beside the fastest rivals, on the private local pair.",
        footer = {"  bench test-speed", "  bench test-speed --only 10m,verify"})
final class TestSpeedCommand implements Callable<Integer> {
    @Option(
            names = "--only",
            split = ",",
            paramLabel = "WORK",
            completionCandidates = WorkNames.class,
            description = "Some of: ${COMPLETION-CANDIDATES}.")
    private @Nullable List<String> only;

    @Option(
            names = "--runs",
            paramLabel = "N",
            converter = Quantities.Count.class,
            description = "Runs of each tool. Default: 5.")
    private int runs = 5;

    @Option(names = "--out", paramLabel = "DIR", description = "Write the reports here. Default: the current folder.")
    private Path out = Path.of("");

    private boolean failed;

    static final class WorkNames implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Work.ALL.stream().map(Work::name).iterator();
        }
    }

    @Override
    public Integer call() throws IOException {
        List<Work> works =
                only == null ? Work.ALL : only.stream().map(Work::named).toList();
        works.forEach(work -> field(work).requireNamed(0));
        TextTable timings = new TextTable(
                Set.of(0, 1),
                "Work",
                "Tool",
                "Median s",
                "Range s",
                "Source CPU",
                "Target CPU",
                "Client CPU",
                "Peak memory");
        TextTable goals = new TextTable(Set.of(0, 1, 2, 5), "Work", "Ours", "Against", "Measured", "Goal", "Reached");
        try (LocalPair pair = new LocalPair(LocalPair.Kind.PRIVATE)) {
            Endpoints servers = pair.start(Terminal.STDERR);
            SpeedBenchmark benchmark =
                    new SpeedBenchmark(servers, runs, work -> methodsOn(servers, work), Terminal.STDERR);
            for (Work work : works) {
                SpeedBenchmark.Report report = benchmark.run(work);
                report.timings().forEach(timing -> add(timings, work, timing));
                report.outcomes().forEach(outcome -> add(goals, work, outcome));
            }
        }
        Terminal.STDERR.result(timings + "\n" + goals);
        return failed ? Main.FAILED : Main.DONE;
    }

    private static Field field(Work work) {
        Methods methods = new MethodOptions().discover();
        return new Field(work.methods().stream().map(methods::named).toList(), true, false, Job.TABLE);
    }

    private Results methodsOn(Endpoints servers, Work work) {
        Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        ReportFiles files = new ReportFiles(out, now);
        Results results = new Benchmark(
                        now,
                        servers,
                        new Subject.BuiltIn(DatasetOption.named(work.dataset()), true),
                        field(work),
                        OptionalInt.of(runs),
                        OptionalLong.empty(),
                        OptionalLong.empty(),
                        work.delay(),
                        false,
                        files.logFolder())
                .run(Terminal.STDERR, files::save);
        failed |= results.count(Status.Kind.FAIL) > 0;
        return results;
    }

    private static void add(TextTable table, Work work, Timing timing) {
        Sample seconds = timing.seconds();
        List<String> cells = new ArrayList<>(List.of(
                work.name(),
                timing.tool(),
                Units.decimal(seconds.median(), 2),
                Units.decimal(seconds.least(), 2) + "-" + Units.decimal(seconds.most(), 2)));
        timing.cpuSeconds().forEach(cpu -> cells.add(cpu == null ? "" : Units.decimal(cpu, 2)));
        cells.add(Units.bytes(timing.peakMemoryBytes()));
        table.add(cells.toArray(String[]::new));
    }

    private static void add(TextTable table, Work work, Goal.Outcome outcome) {
        String unit = outcome.rival().isEmpty() ? " s" : " times";
        table.add(
                work.name(),
                outcome.goal().ours(),
                outcome.rival(),
                Units.decimal(outcome.figure(), 2) + unit,
                Units.decimal(outcome.goal().figure(), 2) + unit,
                outcome.isReached() ? "yes" : "no");
    }
}
