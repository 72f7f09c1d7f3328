package etlbench.csvtool;

import java.util.OptionalInt;

/**
 * Whole records, in a buffer that is only lent.
 *
 * @param position where {@code from} is in the file
 * @param quotedRecords their number, if they hold quotesand were cut from a file, which took a scan
 */
@SuppressWarnings("ArrayRecordComponent") // Blocks are never compared.
record Block(byte[] bytes, int from, int to, long position, OptionalInt quotedRecords) {
    int length() {
        return to - from;
    }

    /** Where in the file the byte at this index is. */
    long positionOf(int index) {
        return position + index - from;
    }
}
