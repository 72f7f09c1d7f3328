package etlbench.harness.goals;

import etlbench.dataset.Dataset;
import etlbench.dataset.Datasets;
import etlbench.dataset.Seeder;
import etlbench.files.TemporaryFolder;
import etlbench.harness.process.Contest;
import etlbench.harness.process.Race;
import etlbench.postgres.Endpoint;
import etlbench.postgres.Endpoints;
import etlbench.postgres.Session;
import etlbench.progress.Progress;
import etlbench.results.Results;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;

/**
 * Measures the engine against its goals.
 *
 * @param servers a pair of our own
 * @param methodsBenchmark runs a work's methods on its dataset, as {@code test-all} does
 */
public record SpeedBenchmark(Endpoints servers, int runs, Function<Work, Results> methodsBenchmark, Progress progress) {
    private static final String DATABASE = "bench_speed";

    /** @param outcomes of the goals whose tools all gave the right result */
    public record Report(Work work, List<Timing> timings, List<Goal.Outcome> outcomes) {}

    public Report run(Work work) throws IOException {
        List<Timing> timings = work.dataset().isEmpty()
                ? race(work)
                : methodsBenchmark.apply(work).methods().stream()
                        .flatMap(method -> Timing.of(method).stream())
                        .toList();
        return new Report(
                work,
                timings,
                work.goals().stream()
                        .flatMap(goal -> goal.judge(timings, work.ours()).stream())
                        .toList());
    }

    private List<Timing> race(Work work) throws IOException {
        Endpoints scratch = new Endpoints(
                servers.source().withDatabase(DATABASE), servers.target().withDatabase(DATABASE));
        onBoth("DROP DATABASE IF EXISTS " + DATABASE);
        onBoth("CREATE DATABASE " + DATABASE);
        try (TemporaryFolder folder = TemporaryFolder.create()) {
            Contest contest = switch (work.name()) {
                case Work.VERIFY -> verifying(scratch);
                case Work.REFRESH -> new Refreshing(scratch, servers.target());
                default -> new Starting(scratch);
            };
            Race race = new Race(folder, progress);
            // This round makes the class archives and warms the tables.
            race.run(work.name(), contest, 1);
            return race.run(work.name(), contest, runs).entrySet().stream()
                    .map(tool -> Timing.of(tool.getKey(), tool.getValue()))
                    .toList();
        } finally {
            onBoth("DROP DATABASE " + DATABASE);
        }
    }

    private Contest verifying(Endpoints databases) {
        Dataset dataset = Datasets.named("10m", List.of());

        for (Endpoint side : List.of(databases.source(), databases.target())) {
            new Seeder(dataset).seed(side, progress);
        }
        onBoth("CHECKPOINT");
        return new Verifying(databases, dataset.tables().get(0));
    }

    private void onBoth(String sql) {
        Session.executeOn(servers.source(), sql);
        Session.executeOn(servers.target(), sql);
    }
}
