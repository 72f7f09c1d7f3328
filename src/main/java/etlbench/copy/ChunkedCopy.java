package etlbench.copy;

import etlbench.failure.Failure;
import etlbench.postgres.Catalog;
import etlbench.postgres.DatabaseFailure;
import etlbench.postgres.Session;
import etlbench.postgres.Table;
import etlbench.postgres.TableName;
import etlbench.sink.Claims;
import etlbench.sink.CopyWriter;
import etlbench.sink.Ledger;
import etlbench.sink.Piece;
import etlbench.sink.Sink;
import etlbench.verify.Comparison;
import etlbench.verify.RowHash;
import etlbench.verify.TablePair;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Copies one table into an empty one of the same definition, a chunk at a time on one connection. Run again after a
 * kill, it continues. Rows may have moved between the attempts, so it then compares both tables, and starts over if they
 * differ.
 */
public final class ChunkedCopy {
    private final Session source;
    private final Session target;
    private final Table copy;
    private final Route route;
    private final Ledger ledger;

    public ChunkedCopy(Session source, Session target, TableName name) {
        this.source = source;
        this.target = target;

        // The lock comes before the snapshot, since TRUNCATE and rewrites ignore snapshots.
        source.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; LOCK TABLE " + name.sql() + " IN ACCESS SHARE MODE; "
                + Splitter.PLANNER_SETTINGS);
        Table original = Catalog.find(source, name).orElseThrow();
        this.copy = Catalog.find(target, name)
                .orElseThrow(() -> Failure.refused("There is no table " + name + " in " + target.endpoint() + "."));
        this.route = Route.of(TablePair.of(original, copy), Route.needsRawText(source, target));
        this.ledger = new Ledger("chunks into " + copy.name().sql());
    }

    public void run() {
        run(Splitter.rangeBytesFor(route.source().bytes(), 1), CopyWriter.Meter.NONE);
        source.execute("COMMIT");
        target.execute("SELECT pg_advisory_unlock_all()");
    }

    void run(long chunkBytes, CopyWriter.Meter meter) {
        ledger.lock(target);
        Splitter splitter = new Splitter(source, chunkBytes, true, RangeReader.SQL);
        Sink sink = new Sink(target, ledger, meter);
        if (ledger.exists(target)) {
            if (!resume(splitter, sink)) {
                new Claims(ledger).empty(target, copy);
                send(splitter, sink, List.of());
            }
        } else if (!target.holds("SELECT EXISTS (SELECT FROM " + copy.from() + ")")) {
            target.transaction(() -> {
                ledger.create(target, source.endpoint().database());
                new Claims(ledger).add(target, Map.of(copy.name().sql(), ""));
            });
            send(splitter, sink, List.of());
        } else if (tablesAreEqual()) {
            // An earlier attempt was killed between its last commit and its exit.
            return;
        } else {
            throw Failure.refused(copy.name() + " in " + target.endpoint() + " holds other rows. Empty it first.");
        }
        ledger.drop(target);
    }

    private boolean resume(Splitter splitter, Sink sink) {
        List<Piece> finished = ledger.pieces(target).getOrDefault(copy.name().sql(), List.of());
        try {
            return send(splitter, sink, finished) && tablesAreEqual();
        } catch (DatabaseFailure e) {
            // A row that moved has met itself in a unique index.
            if (e.isDuplicate()) {
                target.execute("ROLLBACK");
                return false;
            }
            throw e;
        }
    }

    private boolean send(Splitter splitter, Sink sink, List<Piece> finished) {
        Optional<List<Range>> ranges = splitter.remaining(route, finished);
        for (Range range : ranges.orElse(List.of())) {
            range.send(source, sink);
        }
        return ranges.isPresent();
    }

    private boolean tablesAreEqual() {
        Comparison comparison = Comparison.of(route.source(), copy, RowHash.between(source, target));
        return comparison.source().digest(source).equals(comparison.target().digest(target));
    }
}
