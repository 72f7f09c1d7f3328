package etlbench.sink;

import static java.util.Objects.requireNonNull;

import etlbench.postgres.Session;
import etlbench.postgres.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Writes pieces into a target through one session, each exactly once. */
public final class Sink {
    // A crash that loses such a commit loses its ledger entry too, and the piece is sent again. Users' checks and
    // defaults expect their own search path.
    private static final String BEGIN = "BEGIN; SET LOCAL synchronous_commit = off; " + Session.USERS_SEARCH_PATH;

    private final Session session;
    private final Ledger ledger;
    private final CopyWriter.Meter meter;
    private @Nullable List<String> entries;

    public Sink(Session session, Ledger ledger, CopyWriter.Meter meter) {
        this.session = session;
        this.ledger = ledger;
        this.meter = meter;
    }

    /** Commits the rows together with their ledger entry, which is asked for once they are written. */
    public void commit(Destination destination, Rows rows, Supplier<Piece> piece) {
        commit(destination.table(), () -> CopyWriter.write(session, destination, rows, meter), piece);
    }

    /** The same for rows that take more than one COPY to write. {@code writing} returns their number. */
    public void commit(TableName table, LongSupplier writing, Supplier<Piece> piece) {
        together(() -> {
            long written = writing.getAsLong();
            requireNonNull(entries).add(Ledger.entry(table, piece.get(), written));
        });
    }

    /** Makes one transaction of all these commits, since for a small table a transaction costs more than its rows. */
    public void together(Runnable commits) {
        if (entries != null) {
            commits.run();
            return;
        }
        session.execute(BEGIN);
        List<String> written = new ArrayList<>();
        entries = written;
        try {
            commits.run();
        } finally {
            entries = null;
        }
        session.execute((written.isEmpty() ? "" : ledger.recording(written)) + "; COMMIT");
    }
}
