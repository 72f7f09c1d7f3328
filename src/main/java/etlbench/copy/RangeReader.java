package etlbench.copy;

import etlbench.postgres.Session;
import etlbench.sink.CopyWriter;
import java.io.Serializable;
import java.util.Optional;

/** Takes the rows of a range out of the source. Every reader gives the same rows, though not in the same order. */
interface RangeReader extends Serializable {
    /** Lets the server read and format the rows, which takes only the right to SELECT. */
    RangeReader SQL = (source, range, writer) -> {
        range.query(source).transferAll(writer);
        return 0;
    };

    /** Returns how many of the rows came from raw pages. It is for routes that have no {@link #obstacle}. */
    long read(Session source, PageRange range, CopyWriter writer);

    /** The reader for one route's ranges. It knows of no other table, since it may travel with each of them. */
    default RangeReader forRoute(Route route) {
        return this;
    }

    /** Why this reader leaves all of a table to SQL, if it does. */
    default Optional<String> obstacle(Route route) {
        return Optional.empty();
    }
}
