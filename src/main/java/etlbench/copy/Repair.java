package etlbench.copy;

import etlbench.postgres.DatabaseFailure;
import etlbench.postgres.LockWaits;
import etlbench.postgres.Session;
import etlbench.postgres.Table;
import etlbench.progress.Progress;
import etlbench.sink.Claims;
import etlbench.sink.CopyWriter;
import etlbench.sink.Destination;
import etlbench.sink.SetAside;
import etlbench.verify.Comparison;
import etlbench.verify.Difference;
import etlbench.verify.Digests;
import etlbench.verify.HashedRows;
import etlbench.verify.RowSet;
import etlbench.verify.TablePair;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Makes tables that a copy is filling equal to the source's, by sending only the rows that differ. It needs no key. */
record Repair(Loader loader, Digests digests, Progress progress) {

    /**
     * @param differing whose digests have been read
     * @param complete as for {@link Loader#load}
     */
    void run(List<Comparison> differing, List<Long> complete) {
        if (differing.isEmpty()) {
            return;
        }
        Queue<TablePair> beyondRepair = new ConcurrentLinkedQueue<>();
        loader.gauge().begin(0);
        loader.crew().each(differing, (member, comparison) -> {
            TablePair pair = comparison.pair();
            progress.status("Repairing: " + pair.targetName());
            if (!DatabaseFailure.during(
                    "Repairing " + pair.targetName(),
                    () -> member.read(pair.source(), source -> repair(comparison, source, member.target())))) {
                progress.note("Much of " + pair.source().name() + " differs, so it is copied again.");
                beyondRepair.add(pair);
            }
        });
        loader.load(List.copyOf(beyondRepair), beyondRepair, Set.of(), complete, false);
    }

    /** Returns false if the table is better filled anew, range by range. */
    private boolean repair(Comparison comparison, Session source, Session target) {
        TablePair pair = comparison.pair();
        List<Long> heaps = pair.copy().heaps().stream().map(Table.Heap::oid).toList();
        if (digests.target(comparison).sum().equals(Comparison.UNCASTABLE)
                || !SetAside.Obstacle.REPLICA_IDENTITY.removals(target, heaps).isEmpty()) {
            return false;
        }
        long rows = Math.max(
                digests.source(comparison).rows(), digests.target(comparison).rows());
        Difference.Unmatched unmatched =
                Difference.between(comparison, source, target, rows).unmatched(source, target);
        if (loader.splitter().isLarge(pair.source()) && unmatched.areMuchOf(rows)) {
            return false;
        }
        Destination destination =
                Route.of(pair, Route.needsRawText(source, target)).destination();
        // Every delete comes before any insert, so that no key is ever there twice.
        LockWaits.transaction(target, () -> {
            loader.requireOwnRows(target, pair.copy());
            target.defer(RowSet.BY_POSITION + ";" + Session.USERS_SEARCH_PATH);
            unmatched
                    .inTarget()
                    .forEachBatch(comparison.target(), batch -> target.execute("DELETE FROM " + batch.from()));
            unmatched
                    .inSource()
                    .forEachBatch(
                            comparison.source(),
                            batch -> send(
                                    batch,
                                    RowSet.BY_POSITION,
                                    source,
                                    destination,
                                    target,
                                    destination,
                                    loader.gauge()));
            new Claims(loader.ledger())
                    .repaired(
                            target,
                            pair.targetName(),
                            digests.source(comparison).rows());
        });
        return true;
    }

    /**
     * Sends some of a table's rows in one COPY.
     *
     * @param planning settings for the query that finds them
     * @param route names the source's columns
     */
    static void send(
            HashedRows rows,
            String planning,
            Session source,
            Destination route,
            Session target,
            Destination destination,
            Gauge gauge) {
        source.reading(
                rows.settings() + ";" + planning,
                () -> CopyWriter.write(
                        target, destination, CopyReader.of(source, route, rows.from())::transferAll, gauge));
    }
}
