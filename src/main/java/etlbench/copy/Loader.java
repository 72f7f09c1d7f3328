package etlbench.copy;

import etlbench.postgres.Batches;
import etlbench.postgres.Crew;
import etlbench.postgres.DatabaseFailure;
import etlbench.postgres.Relation;
import etlbench.postgres.Session;
import etlbench.postgres.TableName;
import etlbench.sink.Claims;
import etlbench.sink.Ledger;
import etlbench.sink.Piece;
import etlbench.sink.SetAside;
import etlbench.sink.Sink;
import etlbench.verify.TablePair;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Fills tables range by range, with their indexes and guards out of the way.
 *
 * @param control a session on the target that is no worker's
 */
record Loader(Survey survey, Crew crew, Session control, Ledger ledger, Splitter splitter, Gauge gauge) {
    private static final int MOST_TABLES_TOGETHER = 50;

    private record Task(Route route, Range range) {}

    /**
     * Sends whatever the ledger does not have yet.
     *
     * @param emptyFirst those of the tables that are to start from nothing
     * @param created those that this attempt has made, and that nobody else's rows or readers can be in
     * @param resumed whether the ledger's pieces come from another snapshot, so that a comparison will follow
     */
    void load(List<TablePair> pairs, Collection<TablePair> emptyFirst, Set<TableName> created, boolean resumed) {
        if (pairs.isEmpty()) {
            return;
        }
        Session target = crew.target();
        SetAside setAside = new SetAside(ledger);
        setAside.guards(target, pairs.stream().map(pair -> pair.copy().oid()).toList(), survey.completeHeaps());
        emptyFirst.forEach(pair -> new Claims(ledger).empty(target, pair.copy()));

        Map<String, List<Piece>> pieces = ledger.pieces(target);
        boolean rawText = Route.needsRawText(survey.source(), target);
        List<Task> tasks = new ArrayList<>();
        List<Long> worthIndexingLater = new ArrayList<>();
        for (TablePair pair : pairs) {
            Route plain = Route.of(pair, rawText);
            // For a small table, the new files would cost more than is won.
            boolean freezes = created.contains(pair.targetName())
                    && !pair.copy().partitioned()
                    && splitter.isLarge(pair.source())
                    && splitter.isOnePiece(pair.source());
            Route route = freezes ? plain.frozen() : plain;
            List<Range> ranges = splitter.remaining(
                            route, pieces.getOrDefault(pair.targetName().sql(), List.of()))
                    .orElseThrow();
            ranges.forEach(range -> tasks.add(new Task(route, range)));
            // For a small table, dropping and building an index costs more than keeping it up. Partitions share theirs.
            boolean partition = survey.targets()
                    .find(pair.targetName())
                    .filter(Relation::isPartition)
                    .isPresent();
            if (!ranges.isEmpty() && (partition || splitter.isLarge(pair.source()))) {
                pair.copy().heaps().forEach(heap -> worthIndexingLater.add(heap.oid()));
            }
        }
        setAside.indexes(target, worthIndexingLater);

        gauge.begin(tasks.stream().mapToLong(task -> task.range().bytes()).sum());
        List<String> growing = pairs.stream()
                .filter(pair -> pair.source().bytes() > splitter.rangeBytes())
                .map(pair -> pair.copy().from())
                .toList();
        AutovacuumPause pause = new AutovacuumPause(control, growing);
        try (pause) {
            // After a resume, each range may fail by itself.
            crew.each(
                    resumed ? Batches.of(tasks, 1) : bundles(tasks), (member, bundle) -> send(member, bundle, resumed));
        }
    }

    /** Gathers small tables, up to the size of a range, and so that every worker still gets several turns. */
    private List<List<Task>> bundles(List<Task> tasks) {
        int most = Math.min(
                MOST_TABLES_TOGETHER, tasks.size() / (8 * crew.members().size()));
        List<List<Task>> bundles = new ArrayList<>();
        long bytes = 0;
        for (Task task : tasks) {
            bytes += task.range().bytes();
            if (bundles.isEmpty() || bundles.get(bundles.size() - 1).size() >= most || bytes > splitter.rangeBytes()) {
                bundles.add(new ArrayList<>());
                bytes = task.range().bytes();
            }
            bundles.get(bundles.size() - 1).add(task);
        }
        return bundles;
    }

    private void send(Crew.Member member, List<Task> bundle, boolean resumed) {
        AtomicLong sent = new AtomicLong();
        Sink sink = new Sink(member.target(), ledger, (rows, bytes) -> {
            sent.addAndGet(bytes);
            gauge.sent(rows, bytes);
        });
        Task first = bundle.get(0);
        String settings = Splitter.PLANNER_SETTINGS
                + first.route()
                        .pair()
                        .condition()
                        .map(where -> ";" + where.settings())
                        .orElse("");
        try {
            member.read(
                    bundle.stream().map(task -> task.route().source()).toList(),
                    source -> source.reading(settings, () -> {
                        if (bundle.size() == 1) {
                            send(first, source, sink);
                        } else {
                            sink.together(() -> bundle.forEach(task -> send(task, source, sink)));
                        }
                        return true;
                    }));
        } catch (DatabaseFailure e) {
            // A row that moved between two snapshots has met itself in an index that stayed. The repair sends the
            // range.
            if (!resumed || !e.isDuplicate() || !first.range().failsCleanly()) {
                throw e;
            }
            member.target().execute("ROLLBACK");
        }
        gauge.finished(bundle.stream().mapToLong(task -> task.range().bytes()).sum(), sent.get());
    }

    private static void send(Task task, Session source, Sink sink) {
        try {
            task.range().send(source, sink);
        } catch (DatabaseFailure e) {
            throw e.during("Copying " + task.route().source().name());
        }
    }
}
