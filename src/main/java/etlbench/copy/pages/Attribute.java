package etlbench.copy.pages;

import java.io.Serializable;

/**
 * A column as a heap stores it. One that was dropped keeps its place.
 *
 * @param width in bytes; negative if each value has its own
 * @param alignment the multiple of bytes at which a value starts
 * @param virtual whether it is computed when it is read, and so not stored
 * @param absent the COPY field for rows that are older than the column: its default at that time, or NULL
 */
@SuppressWarnings("ArrayRecordComponent")
record Attribute(String name, int width, int alignment, boolean virtual, byte[] absent) implements Serializable {}
