package etlbench.sink;

import etlbench.postgres.Session;
import java.util.function.Supplier;

/** Writes pieces into a target through one session, each exactly once. */
public record Sink(Session session, Ledger ledger, CopyWriter.Meter meter) {
    // A crash that loses such a commit loses its ledger entry too, and the piece is sent again. Users' checks and
    // defaults expect their own search path.
    private static final String BEGIN = "BEGIN; SET LOCAL synchronous_commit = off; SET LOCAL search_path TO DEFAULT";

    /** Commits the rows together with their ledger entry, which is asked for once they are written. */
    public void commit(Destination destination, Rows rows, Supplier<Piece> piece) {
        session.execute(BEGIN);
        long written = CopyWriter.write(session, destination, rows, meter);
        session.execute(ledger.recording(destination.table(), piece.get(), written) + "; COMMIT");
    }
}
