package etlbench.csvtool;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.core.io.NumberOutput;
import etlbench.format.Words;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** Rows as an array of objects. */
final class JsonSegment extends TextSegment {
    private static final long NULL = Words.of("null");
    private static final long[] TRUTHS = {Words.of("false"), Words.of("true")};

    private final List<Schema.Column> columns;
    private final Schema.Type[] types;
    // What comes before each value, with bytes to spare.
    private final byte[][] labels;
    private char beforeRow = '[';

    JsonSegment(OutputStream stream, List<Schema.Column> columns) {
        super(stream);
        this.columns = columns;
        types = new Schema.Type[columns.size()];
        labels = new byte[columns.size()][];
        for (int column = 0; column < types.length; column++) {
            types[column] = columns.get(column).type();
            String name = new String(JsonStringEncoder.getInstance()
                    .quoteAsString(columns.get(column).name()));
            labels[column] =
                    ((column == 0 ? "{\"" : ",\"") + name + "\":" + " ".repeat(Cells.SPARE_BYTES)).getBytes(UTF_8);
        }
    }

    @Override
    void write(Rows rows, int row) {
        buffer[length++] = (byte) beforeRow;
        beforeRow = ',';
        for (int column = 0; column < types.length; column++) {
            put(labels[column], 0, labels[column].length - Cells.SPARE_BYTES);
            int cell = rows.cell(row, column);
            if (types[column] == Schema.Type.STRING) {
                putString(rows.bytes(), rows.offset(cell), rows.length(cell));
            } else if (rows.isNull(cell)) {
                putWord(NULL, 4);
            } else if (types[column] == Schema.Type.NUMBER) {
                length = NumberOutput.outputLong(rows.number(cell), buffer, length);
            } else if (types[column] == Schema.Type.BOOL) {
                putWord(TRUTHS[(int) rows.number(cell)], 5 - (int) rows.number(cell));
            } else {
                putReal(rows.real(cell), row, column);
            }
        }
        buffer[length++] = '}';
    }

    private void putWord(long word, int count) {
        Words.put(buffer, length, word);
        length += count;
    }

    private void putString(byte[] bytes, int offset, int count) {
        buffer[length++] = '"';
        if (holdsSpecial(bytes, offset, count, '\\')) {
            putAll(JsonStringEncoder.getInstance().quoteAsUTF8(new String(bytes, offset, count, UTF_8)));
        } else {
            put(bytes, offset, count);
        }
        buffer[length++] = '"';
    }

    private void putReal(double value, int row, int column) {
        if (!Double.isFinite(value)) {
            throw new Rows.Unfit(
                    row, "in " + columns.get(column).name() + ", " + value + " is no number that JSON has");
        }
        putAll(NumberOutput.toString(value, true).getBytes(ISO_8859_1));
    }

    private void putAll(byte[] bytes) {
        reserve(bytes.length);
        System.arraycopy(bytes, 0, buffer, length, bytes.length);
        length += bytes.length;
    }

    @Override
    public void close() throws IOException {
        putAll((beforeRow == '[' ? "[]" : "]").getBytes(ISO_8859_1));
        super.close();
    }
}
