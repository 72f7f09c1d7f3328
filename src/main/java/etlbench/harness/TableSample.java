package etlbench.harness;

import etlbench.copy.CopyReader;
import etlbench.postgres.Endpoint;
import etlbench.postgres.Session;
import etlbench.postgres.Side;
import etlbench.postgres.Sql;
import etlbench.postgres.Table;
import etlbench.progress.Progress;
import etlbench.progress.Units;
import etlbench.sink.CopyFormat;
import etlbench.sink.CopyWriter;
import etlbench.sink.Destination;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Some rows of a user's tables, read once into a scratch database on another server. They go when this is closed. */
public final class TableSample implements AutoCloseable {
    // Pages are picked at random, so a few more are asked for than the statistics call for.
    private static final double MARGIN = 1.2;

    private final Server holder;
    private final ScratchSpace space;

    /** @param server a server of our own */
    public TableSample(Endpoint server, Progress progress) {
        holder = new Server(server, Side.TARGET);
        space = new ScratchSpace(holder, progress);
    }

    /** Takes at most {@code rows} from each table. */
    public Subject.Sampled take(Endpoint source, List<String> tables, long rows, Progress progress) {
        try (Server server = new Server(source, Side.SOURCE)) {
            Workload workload = Workload.of(new Subject.UsersTables(tables), server, progress);
            ScratchSpace.Database database = space.create(workload.encoding());
            database.define(workload.definition(), "The private pair");
            try (Session from = Session.open(source, Side.SOURCE);
                    Session to = Session.open(database.endpoint(), Side.TARGET)) {
                // Users' checks and defaults expect their own search path.
                to.execute("SET search_path TO DEFAULT");
                for (Table table : workload.tables()) {
                    progress.note("Sampled " + Units.count(copy(from, to, table, rows, progress), "row") + " of "
                            + table.name() + ".");
                }
                to.execute("ANALYZE");
            }
            return new Subject.Sampled(
                    database.endpoint(),
                    rows + " of " + workload.name(),
                    workload.tables().stream().map(table -> table.name().sql()).toList());
        }
    }

    private static long copy(Session from, Session to, Table table, long rows, Progress progress) {
        Destination like = Destination.like(table, table.name());
        Destination destination = from.encoding().equals("SQL_ASCII")
                ? new Destination(like.table(), like.columns(), CopyFormat.RAW_TEXT)
                : like;
        long estimate = from.number("SELECT sum(greatest(reltuples, 0))::int8 FROM pg_class WHERE oid = ANY ("
                + Sql.oids(table.heaps().stream().map(Table.Heap::oid).toList()) + ")");
        // The loop runs again only where the statistics promised more rows than the pages held.
        double percent = 100 * MARGIN * rows / Math.max(1, estimate);
        while (true) {
            String sample =
                    table.from() + " TABLESAMPLE SYSTEM (" + Math.min(100, percent) + ") REPEATABLE (1) LIMIT " + rows;
            AtomicLong sent = new AtomicLong();
            long copied = CopyWriter.write(
                    to,
                    destination,
                    CopyReader.of(from, destination, sample)::transferAll,
                    (more, bytes) -> progress.status(
                            "Sampling " + table.name() + ": " + Units.count(sent.addAndGet(more), "row")));
            if (copied == rows || percent >= 100) {
                return copied;
            }
            to.execute("TRUNCATE " + table.from());
            // Only by what was missing: the limit would cut a much larger share off near the table's start.
            percent *= MARGIN * Math.min(16, (double) rows / Math.max(1, copied));
        }
    }

    @Override
    public void close() {
        try (holder) {
            space.close();
        }
    }
}
