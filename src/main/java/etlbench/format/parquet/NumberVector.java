package etlbench.format.parquet;

import etlbench.format.RowSink;
import etlbench.format.Values;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.BitSet;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** A column of values that each fit a long. Plain integers and doubles are never boxed. */
final class NumberVector extends FlatColumn {
    private final PrimitiveTypeName type;
    private final Meaning.OfNumber meaning;
    private long[] bits = {};

    NumberVector(Pages pages, ColumnDescriptor column, Meaning.OfNumber meaning) throws IOException {
        super(pages, column);
        this.type = column.getPrimitiveType().getPrimitiveTypeName();
        this.meaning = meaning;
    }

    @Override
    public void beginBatch(int capacity) {
        super.beginBatch(capacity);
        bits = new long[capacity];
    }

    @Override
    boolean readsPlain() {
        return type == PrimitiveTypeName.INT64 || type == PrimitiveTypeName.DOUBLE;
    }

    @Override
    void readPlain(ByteBuffer page, int from, int to) {
        page.asLongBuffer().get(bits, from, to - from);
        page.position(page.position() + Long.BYTES * (to - from));
    }

    @Override
    void decode(ValuesReader page, int from, int to) {
        for (int row = from; row < to; row++) {
            bits[row] = switch (type) {
                case DOUBLE -> Double.doubleToRawLongBits(page.readDouble());
                case FLOAT -> Float.floatToRawIntBits(page.readFloat());
                case BOOLEAN -> page.readBoolean() ? 1 : 0;
                case INT32 -> page.readInteger();
                default -> page.readLong();
            };
        }
    }

    @Override
    public Values values() {
        long[] numbers = bits;
        BitSet missing = missing();
        boolean plain = meaning.plain();
        boolean real = type == PrimitiveTypeName.DOUBLE;
        return new Values() {
            @Override
            public @Nullable Object get(int row) {
                return missing != null && missing.get(row)
                        ? null
                        : meaning.value().apply(numbers[row]);
            }

            @Override
            public void write(int row, int column, RowSink sink) {
                if (!plain || (missing != null && missing.get(row))) {
                    sink.value(column, get(row));
                } else if (real) {
                    sink.real(column, Double.longBitsToDouble(numbers[row]));
                } else {
                    sink.integer(column, numbers[row]);
                }
            }
        };
    }
}
