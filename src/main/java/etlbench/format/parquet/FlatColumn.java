package etlbench.format.parquet;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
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
import org.apache.parquet.column.values.deltastrings.DeltaByteArrayReader;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridDecoder;
import org.jspecify.annotations.Nullable;

/** A column with at most one value in each record. Its values stay as they are stored until a batch is written. */
abstract class FlatColumn implements Vector {
    private interface Levels {
        int next() throws IOException;
    }

    private final Pages pages;
    private final ColumnDescriptor column;
    private final @Nullable Dictionary dictionary;
    private final BitSet absentInPage = new BitSet();
    private int pageSize;
    private int readInPage;
    private @Nullable ValuesReader encoded;
    private ByteBuffer plain = ByteBuffer.allocate(0);
    private BitSet missing = new BitSet();

    FlatColumn(Pages pages, ColumnDescriptor column) throws IOException {
        this.pages = pages;
        this.column = column;
        DictionaryPage page = pages.readDictionaryPage();
        this.dictionary = page == null ? null : page.getEncoding().initDictionary(column, page);
    }

    /** Whether it reads pages in the plain encoding itself, which is quicker. */
    abstract boolean readsPlain();

    /** Reads these rows of the batch, none of which is null. */
    abstract void readPlain(ByteBuffer page, int from, int to) throws IOException;

    abstract void decode(ValuesReader page, int from, int to) throws IOException;

    @Override
    public void beginBatch(int capacity) {
        missing = new BitSet();
    }

    /** The batch's rows that are null, unless there are none. */
    final @Nullable BitSet missing() {
        return missing.isEmpty() ? null : missing;
    }

    @Override
    public long read(int from, int to) throws IOException {
        for (int row = from; row < to; ) {
            if (readInPage == pageSize) {
                turnPage();
            }
            int absent = absentInPage.nextSetBit(readInPage);
            int count = Math.min(to - row, (absent < 0 ? pageSize : absent) - readInPage);
            if (count == 0) {
                missing.set(row);
                count = 1;
            } else if (encoded == null) {
                readPlain(plain, row, row + count);
            } else {
                decode(encoded, row, row + count);
            }
            row += count;
            readInPage += count;
        }
        return (long) Node.VALUE_BYTES * (to - from);
    }

    private void turnPage() throws IOException {
        DataPage page = pages.readPage();
        pageSize = page.getValueCount();
        readInPage = 0;
        if (page instanceof DataPageV2 second) {
            findAbsent(new RunLengthBitPackingHybridDecoder(
                    1, second.getDefinitionLevels().toInputStream())::readInt);
            open(second.getDataEncoding(), second.getData().toInputStream());
        } else {
            DataPageV1 first = (DataPageV1) page;
            ByteBufferInputStream data = first.getBytes().toInputStream();
            ValuesReader levels = first.getDlEncoding().getValuesReader(column, ValuesType.DEFINITION_LEVEL);
            levels.initFromPage(pageSize, data);
            findAbsent(levels::readInteger);
            open(first.getValueEncoding(), data);
        }
    }

    private void open(Encoding encoding, ByteBufferInputStream data) throws IOException {
        if (encoding == Encoding.PLAIN && readsPlain()) {
            plain = data.slice(data.available()).order(ByteOrder.LITTLE_ENDIAN);
            encoded = null;
            return;
        }
        ValuesReader reader = encoding.usesDictionary()
                ? encoding.getDictionaryBasedValuesReader(column, ValuesType.VALUES, dictionary)
                : encoding.getValuesReader(column, ValuesType.VALUES);
        reader.initFromPage(pageSize, data);
        // Old writers let a page's first value share its start with the last value of the page before.
        if (reader instanceof DeltaByteArrayReader next && encoded instanceof DeltaByteArrayReader) {
            next.setPreviousReader(encoded);
        }
        encoded = reader;
    }

    private void findAbsent(Levels levels) throws IOException {
        absentInPage.clear();
        for (int index = 0; index < pageSize && column.getMaxDefinitionLevel() > 0; index++) {
            if (levels.next() == 0) {
                absentInPage.set(index);
            }
        }
    }
}
