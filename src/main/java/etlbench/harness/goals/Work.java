package etlbench.harness.goals;

import static java.util.stream.Collectors.joining;

import etlbench.failure.Failure;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A row of the table of goals. Its rivals are those that come near the top of the whole field on such tables.
 *
 * @param dataset empty for work that is not a benchmark of methods
 * @param delay the round trip to each server
 */
public record Work(String name, String dataset, Duration delay, List<String> rivals, List<Goal> goals) {
    static final String VERIFY = "verify";
    static final String REFRESH = "refresh";

    private static final String PAGES = "copy_pages";
    private static final String PARALLEL = "copy_parallel";
    private static final String RUST = "rust_copy";
    private static final String GO = "go_copy";
    private static final String DUMP = "pg_dump_restore";
    private static final Duration FAR = Duration.ofMillis(20);
    private static final List<Goal> BARE =
            List.of(new Goal(PAGES, RUST, 2), new Goal(PAGES, Goal.FASTEST, 2), new Goal(PARALLEL, Goal.FASTEST, 1.25));
    private static final List<Goal> AWKWARD = List.of(new Goal(PARALLEL, DUMP, 2), new Goal(PARALLEL, Goal.FASTEST, 1));

    public static final List<Work> ALL = List.of(
            near("10m", List.of(RUST, GO), BARE),
            near("full", List.of(RUST, GO), BARE),
            near("events", List.of(RUST, GO), BARE),
            near("readings", List.of(RUST, GO), BARE),
            near(
                    "2m",
                    List.of(RUST, GO, "psql_pipe"),
                    List.of(new Goal(PAGES, Goal.FASTEST, 1), new Goal(PARALLEL, Goal.FASTEST, 1))),
            near(
                    "indexed",
                    List.of(DUMP, "pgcopydb", RUST),
                    List.of(new Goal(PARALLEL, Goal.FASTEST, 2), new Goal(PARALLEL, RUST, 4))),
            near("wide", List.of(DUMP, RUST, GO), AWKWARD),
            near("many", List.of(DUMP, RUST, GO), AWKWARD),
            new Work("many-far", "many", FAR, List.of(GO), List.of(new Goal(PARALLEL, Goal.FASTEST, 2))),
            new Work("10m-far", "10m", FAR, List.of(RUST, GO), List.of(new Goal(PARALLEL, Goal.FASTEST, 1))),
            new Work("spark", "10m", Duration.ZERO, List.of("spark"), List.of(new Goal("spark_copy", "spark", 3))),
            new Work(VERIFY, "", Duration.ZERO, List.of(), List.of(new Goal(Verifying.OURS, Verifying.RIVAL, 2))),
            new Work(
                    REFRESH,
                    "",
                    Duration.ZERO,
                    List.of(),
                    List.of(
                            new Goal(Refreshing.SYNC, Refreshing.RELOAD, 3),
                            new Goal(Refreshing.SYNC_ONE, Verifying.OURS, 1 / 1.3),
                            new Goal(Refreshing.OVERWRITE, Refreshing.FRESH, 1 / 1.2))),
            new Work(
                    "start",
                    "",
                    Duration.ZERO,
                    List.of(),
                    List.of(
                            Goal.within(Starting.HELP, 0.3),
                            Goal.within(Starting.FILL, 0.6),
                            Goal.within(Starting.CREATE, 0.6))));

    private static Work near(String dataset, List<String> rivals, List<Goal> goals) {
        return new Work(dataset, dataset, Duration.ZERO, rivals, goals);
    }

    public static Work named(String name) {
        return ALL.stream()
                .filter(work -> work.name.equalsIgnoreCase(name.strip()))
                .findFirst()
                .orElseThrow(() -> Failure.refused("There is no work " + name + ". Choose from "
                        + ALL.stream().map(Work::name).collect(joining(", ")) + "."));
    }

    Set<String> ours() {
        return goals.stream().map(Goal::ours).collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /** The methods that it runs. */
    public List<String> methods() {
        return dataset.isEmpty()
                ? List.of()
                : Stream.concat(ours().stream(), rivals.stream()).toList();
    }
}
