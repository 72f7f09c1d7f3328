package etlbench.format;

import java.util.List;

/** Records that have been read. A batch needs nothing more of its source, so any thread may take it on. */
public interface Batch {
    int size();

    void writeTo(RowSink sink);

    /** The values of one record, for a report. */
    List<?> record(int index);
}
