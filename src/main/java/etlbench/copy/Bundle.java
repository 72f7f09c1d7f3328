package etlbench.copy;

import etlbench.postgres.DatabaseFailure;
import etlbench.postgres.Session;
import etlbench.postgres.Table;
import etlbench.sink.Ledger;
import etlbench.sink.Sink;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One worker's turn: a range, or those of several small tables in one transaction.
 *
 * @param resumed whether the ledger has pieces from another snapshot, so that a comparison will follow
 */
record Bundle(List<Range> ranges, Ledger ledger, boolean resumed) implements Serializable {
    private static final int MOST_TABLES_TOGETHER = 50;

    /** Gathers small tables, up to the size of a range, and so that every worker still gets several turns. */
    static List<Bundle> of(List<Range> ranges, long rangeBytes, int workers, Ledger ledger, boolean resumed) {
        // After a resume, each range may fail by itself.
        int most = resumed ? 1 : Math.min(MOST_TABLES_TOGETHER, ranges.size() / (8 * workers));
        List<Bundle> bundles = new ArrayList<>();
        List<Range> open = null;
        long bytes = 0;
        for (Range range : ranges) {
            if (open == null || open.size() >= most || bytes + range.bytes() > rangeBytes) {
                open = new ArrayList<>();
                bundles.add(new Bundle(open, ledger, resumed));
                bytes = 0;
            }
            open.add(range);
            bytes += range.bytes();
        }
        return bundles;
    }

    long bytes() {
        return ranges.stream().mapToLong(Range::bytes).sum();
    }

    List<Table> tables() {
        return ranges.stream().map(range -> range.route().source()).toList();
    }

    /** The source session is inside the copy's snapshot, and has locked the tables. */
    void send(Session source, Session target, Gauge gauge) {
        AtomicLong sent = new AtomicLong();
        Sink sink = new Sink(target, ledger, (rows, bytes) -> {
            sent.addAndGet(bytes);
            gauge.sent(rows, bytes);
        });
        Range first = ranges.get(0);
        String settings = Splitter.PLANNER_SETTINGS
                + first.route()
                        .pair()
                        .condition()
                        .map(where -> ";" + where.settings())
                        .orElse("");
        try {
            source.reading(settings, () -> {
                if (ranges.size() == 1) {
                    send(first, source, sink, gauge);
                } else {
                    sink.together(() -> ranges.forEach(range -> send(range, source, sink, gauge)));
                }
                return true;
            });
        } catch (DatabaseFailure e) {
            // A row that moved between two snapshots has met itself in an index that stayed. The repair sends the
            // range.
            if (!resumed || !e.isDuplicate() || !first.failsCleanly()) {
                throw e;
            }
            target.execute("ROLLBACK");
        }
        gauge.finished(bytes(), sent.get());
    }

    private static void send(Range range, Session source, Sink sink, Gauge gauge) {
        try {
            gauge.decoded(range.send(source, sink));
        } catch (DatabaseFailure e) {
            throw e.during("Copying " + range.route().source().name());
        }
    }
}
