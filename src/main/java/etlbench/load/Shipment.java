package etlbench.load;

import etlbench.format.Source;
import etlbench.load.input.Part;
import etlbench.postgres.Fingerprint;
import etlbench.postgres.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** What one file brings to one table, under one entry of its history: the whole file, or one frame. */
final class Shipment {
    final String name;
    final Target target;
    final List<Part> parts;
    final AtomicLong rows = new AtomicLong();
    final AtomicLong rejected = new AtomicLong();
    final AtomicLong blanks = new AtomicLong();
    final List<String> notes = new ArrayList<>();
    private final History.Entry identity;
    private final History history;

    Shipment(String name, Target target, List<Part> parts, History.Entry identity, History history) {
        this.name = name;
        this.target = target;
        this.parts = parts;
        this.identity = identity;
        this.history = history;
    }

    /** What the ledger's pieces of a part count in. It changes with all that changes the rows, or where batches are cut. */
    String origin(Part part, Shape shape) {
        return Fingerprint.of(List.of(identity.content(), part.key(), part.member(), shape, Source.BATCH_BYTES)
                .toString());
    }

    /** Enters it in the history, inside the session's transaction. */
    void record(Session session) {
        history.record(
                session,
                new History.Entry(
                        identity.content(),
                        identity.part(),
                        identity.file(),
                        identity.stamp(),
                        rows.get(),
                        rejected.get()));
    }
}
