package etlbench.format.parquet;

import io.airlift.compress.snappy.SnappyCompressor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.LongConsumer;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;

/** The values of one column in one row group, gathered into pages until that ends. */
public final class ColumnOutput {
    private static final int PAGE_BYTES = 128 * 1024;
    private static final int PAGE_VALUES = 1 << 16;
    private static final int DISTINCT_IN_A_ROW = 500;

    // A compressor has a table of 32 KiB, which is too much for each column of each small file.
    private static final ThreadLocal<SnappyCompressor> SNAPPY = ThreadLocal.withInitial(SnappyCompressor::new);

    private final SchemaElement element;
    private final boolean booleans;
    private final LongConsumer pageEnded;
    private final List<byte[]> pages = new ArrayList<>();
    private final ValueDictionary dictionary = new ValueDictionary();
    private final BitSet nulls = new BitSet();
    // A page's values are in one of these two: as their numbers in the dictionary, until that is full.
    private short[] numbers = new short[256];
    private final PlainValues plain = new PlainValues();
    private boolean numbered;

    private int values;
    private int nullCount;
    private long uncompressed;
    private long compressed;

    /** @param pageEnded hears the size of each page that is now held */
    ColumnOutput(SchemaElement element, LongConsumer pageEnded) {
        this.element = element;
        this.booleans = element.getType() == Type.BOOLEAN;
        this.numbered = !booleans;
        this.pageEnded = pageEnded;
    }

    public void addNull() {
        nulls.set(values + nullCount++);
    }

    /** An integer, the bits of a double, or 1 for true. */
    public void add(long value) {
        if (booleans) {
            plain.addBit(values, value);
        } else if (!numbered || !addNumber(dictionary.number(value))) {
            plain.add(value);
        }
        added();
    }

    /** @param utf8 with 16 bytes to spare after the string */
    public void add(byte[] utf8, int offset, int length) {
        if (!numbered || !addNumber(dictionary.number(utf8, offset, length))) {
            plain.add(utf8, offset, length);
        }
        added();
    }

    private boolean addNumber(int number) {
        // A column that starts with so many different values is a key, or the like.
        if (number == ValueDictionary.FULL || (number == DISTINCT_IN_A_ROW && values == number && pages.isEmpty())) {
            endPage();
            numbered = false;

            return false;
        }
        if (values == numbers.length) {
            numbers = Arrays.copyOf(numbers, 4 * values);
        }
        numbers[values] = (short) number;
        return true;
    }

    private void added() {
        if (++values == PAGE_VALUES || plain.length() >= PAGE_BYTES) {
            endPage();
        }
    }

    private void endPage() {
        int count = values + nullCount;
        if (count == 0) {
            return;
        }
        try {
            ByteArrayOutputStream levels = new ByteArrayOutputStream();
            int groups = groups(count);
            // A definition level is 1 for a value and 0 for a null.
            nulls.flip(0, count);
            writeRun(groups, Arrays.copyOf(nulls.toByteArray(), groups), levels);
            Encoding encoding = numbered && values > 0 ? Encoding.RLE_DICTIONARY : Encoding.PLAIN;
            ByteBuffer body = encoding == Encoding.PLAIN ? plain.buffer() : packedNumbers();
            byte[] page = ByteBuffer.allocate(Integer.BYTES + levels.size() + body.remaining())
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .putInt(levels.size())
                    .put(levels.toByteArray())
                    .put(body)
                    .array();
            pageEnded.accept(hold(
                    new PageHeader()
                            .setType(PageType.DATA_PAGE)
                            .setData_page_header(new DataPageHeader(count, encoding, Encoding.RLE, Encoding.RLE)),
                    page,
                    pages.size()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        plain.clear();
        nulls.clear();
        values = 0;
        nullCount = 0;
    }

    /** In one run of whole bytes, which pack themselves. */
    private ByteBuffer packedNumbers() throws IOException {
        int width = dictionary.size() > 1 << Byte.SIZE ? 2 : 1;
        byte[] packed = new byte[groups(values) * Byte.SIZE * width];
        if (width == 2) {
            ByteBuffer.wrap(packed)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .asShortBuffer()
                    .put(numbers, 0, values);
        } else {
            narrow(packed);
        }
        ByteArrayOutputStream page = new ByteArrayOutputStream(packed.length + Long.BYTES);
        page.write(width * Byte.SIZE);
        writeRun(groups(values), packed, page);
        return ByteBuffer.wrap(page.toByteArray());
    }

    private void narrow(byte[] packed) {
        for (int index = 0; index < values; index++) {
            packed[index] = (byte) numbers[index];
        }
    }

    private static int groups(int count) {
        return (count + Byte.SIZE - 1) / Byte.SIZE;
    }

    /** A bit-packed run of so many groups of 8 numbers. */
    private static void writeRun(int groups, byte[] packed, OutputStream stream) throws IOException {
        BytesUtils.writeUnsignedVarInt(groups << 1 | 1, stream);
        stream.write(packed);
    }

    /** Compresses a page, puts it at this place among the others, and returns how many bytes it takes with its header. */
    private int hold(PageHeader header, byte[] page, int place) throws IOException {
        byte[] body = new byte[SNAPPY.get().maxCompressedLength(page.length)];
        int length = SNAPPY.get().compress(page, 0, page.length, body, 0, body.length);
        ByteArrayOutputStream head = new ByteArrayOutputStream();
        Util.writePageHeader(header.setUncompressed_page_size(page.length).setCompressed_page_size(length), head);
        pages.addAll(place, List.of(head.toByteArray(), Arrays.copyOf(body, length)));
        uncompressed += head.size() + page.length;
        compressed += head.size() + length;
        return head.size() + length;
    }

    /** Writes the row group's pages at this position of the file, and describes them. */
    ColumnChunk drain(OutputStream stream, long position, int rows) throws IOException {
        endPage();
        ColumnMetaData description = new ColumnMetaData().setEncodings(List.of(Encoding.PLAIN, Encoding.RLE));
        long dictionaryBytes = 0;
        if (dictionary.size() > 0) {

            dictionaryBytes = hold(
                    new PageHeader()
                            .setType(PageType.DICTIONARY_PAGE)
                            .setDictionary_page_header(new DictionaryPageHeader(dictionary.size(), Encoding.PLAIN)),
                    Arrays.copyOf(
                            dictionary.values().buffer().array(),
                            dictionary.values().length()),
                    0);
            description
                    .setDictionary_page_offset(position)
                    .setEncodings(List.of(Encoding.PLAIN, Encoding.RLE, Encoding.RLE_DICTIONARY));
        }
        description
                .setType(element.getType())
                .setPath_in_schema(List.of(element.getName()))
                .setCodec(CompressionCodec.SNAPPY)
                .setNum_values(rows)
                .setTotal_uncompressed_size(uncompressed)
                .setTotal_compressed_size(compressed)
                .setData_page_offset(position + dictionaryBytes);
        for (byte[] page : pages) {
            stream.write(page);
        }
        return new ColumnChunk(0).setMeta_data(description);
    }
}
