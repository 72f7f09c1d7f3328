package etlbench.sink;

/** Takes rows in COPY's wire form. It must copy the bytes that it wants to keep. */
public interface RowReceiver {
    /** Adds one row, or the start of one. */
    void row(byte[] bytes, int offset, int count);

    /** Adds more of the same row. */
    void more(byte[] bytes, int offset, int count);
}
