package etlbench.copy;

import etlbench.postgres.Session;
import etlbench.sink.Piece;
import etlbench.sink.Sink;
import java.io.Serializable;
import java.util.Optional;

/** Rows of one table that one worker moves, and that no other range holds. */
interface Range extends Serializable {
    Route route();

    /** An estimate, by which the largest work goes first. */
    long bytes();

    /** Whether the source session is still usable after the target has refused a row. */
    default boolean failsCleanly() {
        return true;
    }

    /**
     * Sends the rows as one piece or several. The source session is inside the copy's snapshot.
     *
     * @return how many of them came from raw pages
     */
    long send(Session source, Sink sink);

    /** The range as one piece would hold it. Its first piece has this origin and start, and may end sooner. */
    Piece whole();

    /** What is left of it after its first piece. */
    Optional<Range> after(Piece first);
}
