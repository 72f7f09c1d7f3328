package etlbench.load;

import etlbench.failure.Failure;
import etlbench.format.Batch;
import etlbench.format.Source;
import etlbench.load.input.Content;
import etlbench.load.input.Part;
import etlbench.postgres.Fingerprint;
import etlbench.postgres.Session;
import etlbench.progress.Units;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** What one file brings to one table, under one entry of its history: the whole file, or one frame. */
final class Contribution {
    final String name;
    final Target target;
    final List<Part> parts;
    final AtomicLong rows = new AtomicLong();
    final AtomicLong rejected = new AtomicLong();
    final AtomicLong blanks = new AtomicLong();
    final List<String> notes = new ArrayList<>();
    private final History.Entry identity;
    private final History history;
    private final Opening opening = new Opening();
    private final List<History.Entry> namesakes;

    Contribution(String name, Target target, List<Part> parts, History.Entry identity, History history, Path file) {
        this.name = name;
        this.target = target;
        this.parts = parts;
        this.identity = identity;
        this.history = history;
        this.namesakes = history.from(identity.file()).stream()
                .filter(entry -> entry.part().equals(identity.part()) && entry.rows() > 0)
                .toList();
        if (!namesakes.isEmpty()) {
            notes.add("has changed since it was last loaded, and counts as a new file. The earlier rows stay");
            // An entry of format 1 has no opening, so only the bytes can tell.
            History.Entry last = namesakes.get(namesakes.size() - 1);
            if (last.opening().isEmpty()
                    && Content.of(name, file, last.content().bytes()).equals(last.content())) {
                throw doubling(last, false);
            }
        }
    }

    /** What the ledger's pieces of a part count in. It changes with all that changes the rows, or where batches are cut. */
    String origin(Part part, Shape shape) {
        return Fingerprint.of(List.of(identity.content(), part.key(), part.member(), shape, Source.BATCH_BYTES)
                .toString());
    }

    /** Sees each batch before it is sent. */
    void inspect(Batch batch) {
        if (!opening.isComplete()) {
            opening.add(batch);
            // One record may be a row of units, which every file has.
            if (opening.isComplete() || batch.size() > 1) {
                requireNew();
            }
        }
    }

    /** A name may be used again for new data. A file that has grown or been mended would double rows. */
    void requireNew() {
        for (History.Entry earlier : namesakes) {
            boolean mended = earlier.rejected() > 0 && earlier.equals(namesakes.get(namesakes.size() - 1));
            if (mended || opening.repeats(earlier.opening())) {
                throw doubling(earlier, mended);
            }
        }
    }

    private Failure doubling(History.Entry earlier, boolean mended) {
        return Failure.refused(
                name + " has "
                        + (identity.content().bytes() > earlier.content().bytes() ? "grown" : "changed")
                        + " since it was loaded"
                        + (mended ? " with rejects" : ", but starts with the same records")
                        + ", so loading it again would double the "
                        + Units.count(earlier.rows(), "row") + " that " + target.name() + " has from it. "
                        + (parts.get(0).isFrame() ? "Pick the frames that are new with --key, or put" : "Put")
                        + " the records that are new into a file of another name and load that, or replace all rows with --overwrite.");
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
                        opening.toString(),
                        rows.get(),
                        rejected.get()));
    }
}
