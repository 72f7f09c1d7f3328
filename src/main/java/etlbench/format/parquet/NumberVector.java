package etlbench.format.parquet;

import etlbench.format.RowSink;
import etlbench.format.Values;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.BitSet;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Dictionary;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridDecoder;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** A column of plain integers or doubles, never boxed. A page that holds them as they are, with no null, is copied whole. */
final class NumberVector implements Vector {
    private interface Levels {
        int next() throws IOException;
    }

    private final Pages pages;
    private final ColumnDescriptor column;
    private final PrimitiveTypeName type;
    private final @Nullable Dictionary dictionary;
    private int pageSize;
    private int readInPage;
    private final BitSet absentInPage = new BitSet();
    private @Nullable ValuesReader encoded;
    private LongBuffer dense = LongBuffer.allocate(0);
    private long[] bits = {};
    private BitSet missing = new BitSet();

    NumberVector(Pages pages, ColumnDescriptor column) throws IOException {
        this.pages = pages;
        this.column = column;
        this.type = column.getPrimitiveType().getPrimitiveTypeName();
        DictionaryPage page = pages.readDictionaryPage();
        this.dictionary = page == null ? null : page.getEncoding().initDictionary(column, page);
    }

    @Override
    public void beginBatch(int capacity) {
        bits = new long[capacity];
        missing = new BitSet();
    }

    @Override
    public long read(int from, int to) throws IOException {
        for (int row = from; row < to; ) {
            if (readInPage == pageSize) {
                turnPage();
            }
            int count = Math.min(to - row, pageSize - readInPage);
            if (encoded == null) {
                dense.get(bits, row, count);
            } else {
                decode(encoded, row, row + count);
            }
            row += count;
            readInPage += count;
        }
        return (long) Node.VALUE_BYTES * (to - from);
    }

    private void decode(ValuesReader values, int from, int to) throws IOException {
        for (int row = from; row < to; row++) {
            if (absentInPage.get(readInPage + row - from)) {
                missing.set(row);
            } else if (type == PrimitiveTypeName.DOUBLE) {
                bits[row] = Double.doubleToRawLongBits(values.readDouble());
            } else {
                bits[row] = type == PrimitiveTypeName.INT64 ? values.readLong() : values.readInteger();
            }
        }
    }

    private void turnPage() throws IOException {
        DataPage page = pages.readPage();
        pageSize = page.getValueCount();
        readInPage = 0;
        Levels levels;
        ByteBufferInputStream data;
        Encoding encoding;
        if (page instanceof DataPageV2 second) {
            data = second.getData().toInputStream();
            encoding = second.getDataEncoding();
            levels = new RunLengthBitPackingHybridDecoder(
                    1, second.getDefinitionLevels().toInputStream())::readInt;
        } else {
            DataPageV1 first = (DataPageV1) page;
            data = first.getBytes().toInputStream();
            encoding = first.getValueEncoding();
            ValuesReader reader = first.getDlEncoding().getValuesReader(column, ValuesType.DEFINITION_LEVEL);
            reader.initFromPage(pageSize, data);
            levels = reader::readInteger;
        }
        findAbsent(levels);
        if (encoding == Encoding.PLAIN && type != PrimitiveTypeName.INT32 && absentInPage.isEmpty()) {
            dense = data.slice(Math.multiplyExact(pageSize, Long.BYTES))
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .asLongBuffer();
            encoded = null;
        } else {
            encoded = encoding.usesDictionary()
                    ? encoding.getDictionaryBasedValuesReader(column, ValuesType.VALUES, dictionary)
                    : encoding.getValuesReader(column, ValuesType.VALUES);
            encoded.initFromPage(pageSize, data);
        }
    }

    private void findAbsent(Levels levels) throws IOException {
        absentInPage.clear();
        for (int index = 0; index < pageSize && column.getMaxDefinitionLevel() > 0; index++) {
            if (levels.next() == 0) {
                absentInPage.set(index);
            }
        }
    }

    @Override
    public Values values() {
        return new Numbers(bits, missing, type == PrimitiveTypeName.DOUBLE);
    }

    private static final class Numbers implements Values {
        private final long[] bits;
        private final @Nullable BitSet missing;
        private final boolean real;

        Numbers(long[] bits, BitSet missing, boolean real) {
            this.bits = bits;
            this.missing = missing.isEmpty() ? null : missing;
            this.real = real;
        }

        @Override
        public @Nullable Object get(int row) {
            if (missing != null && missing.get(row)) {
                return null;
            }
            return real ? (Object) Double.longBitsToDouble(bits[row]) : (Object) bits[row];
        }

        @Override
        public void write(int row, int column, RowSink sink) {
            if (missing != null && missing.get(row)) {
                sink.value(column, null);
            } else if (real) {
                sink.real(column, Double.longBitsToDouble(bits[row]));
            } else {
                sink.integer(column, bits[row]);
            }
        }
    }
}
