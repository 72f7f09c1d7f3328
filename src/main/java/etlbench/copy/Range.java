package etlbench.copy;

import etlbench.postgres.Session;
import etlbench.sink.Sink;

/** Rows of one table that one worker moves, and that no other range holds. */
interface Range {
    /** An estimate, by which the largest work goes first. */
    long bytes();

    /** Whether the source session is still usable after the target has refused a row. */
    default boolean failsCleanly() {
        return true;
    }

    /** Sends the rows as one piece or several. The source session is inside the copy's snapshot. */
    void send(Session source, Sink sink);
}
