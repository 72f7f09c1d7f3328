package etlbench.csvtool;

import java.io.IOException;
import java.io.OutputStream;

/** Rows as CSV, spelt as {@code CsvOutput} spells them. It writes no header. */
final class CsvSegment extends TextSegment {
    private final int width;

    CsvSegment(OutputStream stream, int width) {
        super(stream);
        this.width = width;
    }

    @Override
    void write(Rows rows, int row) {
        for (int cell = rows.cell(row, 0); cell < rows.cell(row, width); cell++) {
            int count = rows.length(cell);
            if (count == 0 ? !rows.isNull(cell) : holdsSpecial(rows.bytes(), rows.offset(cell), count, ',')) {
                putWithCare(rows.bytes(), rows.offset(cell), count);
            } else {
                put(rows.bytes(), rows.offset(cell), count);
            }
            buffer[length++] = ',';
        }
        buffer[length - 1] = '\n';
    }

    private void putWithCare(byte[] bytes, int offset, int count) {
        reserve(2 * count);
        boolean quoted = count == 0;
        int end = length;
        buffer[end++] = '"';
        for (int at = offset; at < offset + count; at++) {
            byte next = bytes[at];
            quoted |= next == '"' || next == ',' || next == '\n' || next == '\r';
            buffer[end++] = next;
            if (next == '"') {
                buffer[end++] = next;
            }
        }
        buffer[end++] = '"';
        if (quoted) {
            length = end;
        } else {
            put(bytes, offset, count);
        }
    }

    /** Adds records that need no change. */
    void copy(Block block) throws IOException {
        flush();
        stream.write(block.bytes(), block.from(), block.length());
    }
}
