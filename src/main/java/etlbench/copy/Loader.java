package etlbench.copy;

import etlbench.postgres.Crew;
import etlbench.postgres.LockWaits;
import etlbench.postgres.Session;
import etlbench.postgres.Sql;
import etlbench.postgres.Table;
import etlbench.postgres.TableName;
import etlbench.sink.Claims;
import etlbench.sink.Ledger;
import etlbench.sink.Piece;
import etlbench.sink.SetAside;
import etlbench.verify.TablePair;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Fills tables range by range, with their indexes and guards out of the way.
 *
 * @param control a session on the target that is no worker's
 */
record Loader(Crew crew, Session control, Ledger ledger, Splitter splitter, Carrier carrier, Gauge gauge) {
    /**
     * Sends whatever the ledger does not have yet.
     *
     * @param emptyFirst those of the tables that are to start from nothing
     * @param created those that this attempt has made, and that nobody else's rows or readers can be in
     * @param complete the heaps that will have all of the source's rows; a key into any other may come back NOT VALID
     * @param resumed whether the ledger's pieces come from another snapshot, so that a comparison will follow
     */
    void load(
            List<TablePair> pairs,
            Collection<TablePair> emptyFirst,
            Set<TableName> created,
            List<Long> complete,
            boolean resumed) {
        if (pairs.isEmpty()) {
            return;
        }
        Session target = crew.target();
        SetAside setAside = new SetAside(ledger);
        List<Long> tables = pairs.stream().map(pair -> pair.copy().oid()).toList();
        Set<Long> partitions = new HashSet<>();
        target.soon(
                "SELECT oid FROM pg_class WHERE relispartition AND oid = ANY (" + Sql.oids(tables) + ")",
                row -> partitions.add(row.getLong(1)));
        setAside.guards(target, tables, complete);
        emptyFirst.forEach(pair -> LockWaits.transaction(target, () -> {
            requireOwnRows(target, pair.copy());
            new Claims(ledger).empty(target, pair.copy());
        }));

        Map<String, List<Piece>> pieces = ledger.pieces(target);
        boolean rawText = Route.needsRawText(crew.holder(), target);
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
            if (!ranges.isEmpty() && (partitions.contains(pair.copy().oid()) || splitter.isLarge(pair.source()))) {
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

    /** Before rows are deleted. Nobody can add any of their own until the session's transaction ends. */
    void requireOwnRows(Session target, Table table) {
        target.defer("LOCK TABLE " + table.from() + " IN SHARE MODE");
        if (new Claims(ledger).foreignRows(target, table) > 0) {
            throw RowGuards.rowsAppeared(table.name());
        }
    }
}
