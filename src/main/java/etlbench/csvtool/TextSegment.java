package etlbench.csvtool;

import static etlbench.format.Words.ONES;

import etlbench.format.Words;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/** Rows as text. It gathers bytes, since a library's writer would spend most of the time on each value's string. */
abstract class TextSegment implements SegmentWriter {
    private static final int FLUSH_BYTES = 128 * 1024;
    // One for each thread and not for each segment, of which there may be millions.
    private static final ThreadLocal<byte[]> BUFFERS = ThreadLocal.withInitial(() -> new byte[2 * FLUSH_BYTES]);

    final OutputStream stream;
    byte[] buffer = BUFFERS.get();
    int length;

    TextSegment(OutputStream stream) {
        this.stream = stream;
    }

    abstract void write(Rows rows, int row);

    @Override
    public void visit(Rows rows) throws IOException {
        for (int row = 0; row < rows.count(); row++) {
            write(rows, row);
            if (length >= FLUSH_BYTES) {
                flush();
            }
        }
    }

    /** Makes room for so many bytes, and for 64 more. */
    final void reserve(int count) {
        if (buffer.length - length - 64 < count) {
            buffer = Arrays.copyOf(buffer, 2 * buffer.length + count);
        }
    }

    /** @param bytes with two words to spare after them */
    final void put(byte[] bytes, int offset, int count) {
        reserve(count);
        Words.copy(bytes, offset, buffer, length, count);
        length += count;
    }

    /** Whether a string holds a quote, a control character or one other. */
    static boolean holdsSpecial(byte[] bytes, int offset, int count, char other) {
        int at = offset;
        long found = specials(Words.at(bytes, at), other);
        if (count > Long.BYTES) {
            for (; found == 0 && offset + count - at > Long.BYTES; found = specials(Words.at(bytes, at), other)) {
                at += Long.BYTES;
            }
        }
        return found != 0 && at + Words.first(found) < offset + count;
    }

    /** Marks the first such byte truly. A borrow may mark later ones too. */
    private static long specials(long word, char other) {
        return ((word - ' ' * ONES) | ((word ^ ('"' * ONES)) - ONES) | ((word ^ (other * ONES)) - ONES))
                & ~word
                & Words.MARKS;
    }

    final void flush() throws IOException {
        stream.write(buffer, 0, length);
        length = 0;
    }

    @Override
    public void close() throws IOException {
        try (stream) {
            flush();
        }
    }
}
