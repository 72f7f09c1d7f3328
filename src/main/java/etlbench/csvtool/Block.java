package etlbench.csvtool;

/**
 * Whole records, in a buffer that is only lent.
 *
 * @param position where {@code from} is in the file
 */
@SuppressWarnings("ArrayRecordComponent") // Blocks are never compared.
record Block(byte[] bytes, int from, int to, long position, boolean mayHoldQuotes) {
    int length() {
        return to - from;
    }

    /** Where in the file the byte at this index is. */
    long positionOf(int index) {
        return position + index - from;
    }
}
