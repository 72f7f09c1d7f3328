package etlbench.csvtool;

import java.io.Closeable;

/** Writes rows into one file. Closing it ends the file and closes its stream. */
interface SegmentWriter extends Rows.Visitor, Closeable {}
