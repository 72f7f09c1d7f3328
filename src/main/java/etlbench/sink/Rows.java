package etlbench.sink;

/** Rows in COPY's wire form, waiting to be written. */
public interface Rows {
    /** Writes them all, or throws. */
    void writeTo(CopyWriter writer);
}
