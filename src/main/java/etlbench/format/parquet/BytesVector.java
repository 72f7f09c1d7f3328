package etlbench.format.parquet;

import etlbench.format.RowSink;
import etlbench.format.Source;
import etlbench.format.Utf8;
import etlbench.format.Values;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** A column of values that are stored as bytes. A batch holds them in one array, and text goes on from there. */
final class BytesVector extends FlatColumn {
    private final ColumnDescriptor column;
    private final Meaning.OfBytes meaning;
    private byte[] bytes = {};
    private int[] starts = {};
    private int[] lengths = {};
    private int length;

    BytesVector(Pages pages, ColumnDescriptor column, Meaning.OfBytes meaning) throws IOException {
        super(pages, column);
        this.column = column;
        this.meaning = meaning;
    }

    @Override
    public void beginBatch(int capacity) {
        super.beginBatch(capacity);
        bytes = new byte[Math.min(length + length / 8, Source.BATCH_BYTES) + Utf8.SPARE_BYTES];
        starts = new int[capacity];
        lengths = new int[capacity];
        length = 0;
    }

    @Override
    public long read(int from, int to) throws IOException {
        int before = length;
        return super.read(from, to) + length - before;
    }

    @Override
    boolean readsPlain() {
        return column.getPrimitiveType().getPrimitiveTypeName() == PrimitiveTypeName.BINARY;
    }

    @Override
    void readPlain(ByteBuffer page, int from, int to) throws IOException {
        for (int row = from; row < to; row++) {
            add(row, page.getInt(), page);
        }
    }

    @Override
    void decode(ValuesReader page, int from, int to) throws IOException {
        for (int row = from; row < to; row++) {
            ByteBuffer value = page.readBytes().toByteBuffer();
            add(row, value.remaining(), value);
        }
    }

    private void add(int row, int count, ByteBuffer source) throws IOException {
        if (count > Source.LONGEST_RECORD_BYTES) {
            throw Node.tooLarge(column.getPath()[0]);
        }
        if (count > bytes.length - length - Utf8.SPARE_BYTES) {
            bytes = Arrays.copyOf(bytes, Math.addExact(length + length / 2, count + Utf8.SPARE_BYTES));
        }
        source.get(bytes, length, count);
        starts[row] = length;
        lengths[row] = count;
        length += count;
    }

    @Override
    public Values values() {
        byte[] all = bytes;
        int[] offsets = starts;
        int[] counts = lengths;
        BitSet missing = missing();
        boolean text = meaning.isText();
        return new Values() {
            @Override
            public @Nullable Object get(int row) {
                return missing != null && missing.get(row)
                        ? null
                        : meaning.value().apply(ByteBuffer.wrap(all, offsets[row], counts[row]));
            }

            @Override
            public void write(int row, int column, RowSink sink) {
                if (!text
                        || (missing != null && missing.get(row))
                        || !Utf8.pass(all, offsets[row], counts[row], column, sink)) {
                    sink.value(column, get(row));
                }
            }
        };
    }
}
