package etlbench.copy;

import etlbench.postgres.Crew;
import etlbench.postgres.Relation;
import etlbench.postgres.Session;
import etlbench.postgres.TableName;
import etlbench.sink.Claims;
import etlbench.sink.Ledger;
import etlbench.sink.Piece;
import etlbench.sink.SetAside;
import etlbench.verify.TablePair;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Fills tables range by range, with their indexes and guards out of the way.
 *
 * @param control a session on the target that is no worker's
 */
record Loader(
        Survey survey, Crew crew, Session control, Ledger ledger, Splitter splitter, Carrier carrier, Gauge gauge) {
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
        List<Range> tasks = new ArrayList<>();
        List<Long> worthIndexingLater = new ArrayList<>();
        for (TablePair pair : pairs) {
            Route route = Route.of(pair, rawText);
            List<Piece> finished = pieces.getOrDefault(pair.targetName().sql(), List.of());
            List<Range> ranges = splitter.remaining(route, finished).orElseThrow();
            // For a small table, the new files would cost more than is won.
            if (created.contains(pair.targetName())
                    && !pair.copy().partitioned()
                    && splitter.isLarge(pair.source())
                    && ranges.size() == 1
                    && ranges.get(0) instanceof PageRange only
                    && only.isWholeTable()) {
                ranges = splitter.remaining(route.frozen(), finished).orElseThrow();
            }
            tasks.addAll(ranges);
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

        gauge.begin(tasks.stream().mapToLong(Range::bytes).sum());
        List<String> growing = pairs.stream()
                .filter(pair -> pair.source().bytes() > splitter.rangeBytes())
                .map(pair -> pair.copy().from())
                .toList();
        AutovacuumPause pause = new AutovacuumPause(control, growing);
        try (pause) {
            carrier.carry(Bundle.of(tasks, splitter.rangeBytes(), crew.members().size(), ledger, resumed));
        }
    }
}
