package etlbench.format.parquet;

import io.airlift.compress.snappy.SnappyCompressor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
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
    // A compressor has a table of 32 KiB, which is too much for each column of each small file.
    private static final ThreadLocal<SnappyCompressor> SNAPPY = ThreadLocal.withInitial(SnappyCompressor::new);

    private final SchemaElement element;
    private final LongConsumer pageEnded;
    private final ByteArrayOutputStream pages = new ByteArrayOutputStream();
    private final ValueDictionary dictionary;
    private final BitSet nulls = new BitSet();
    private ByteBuffer values = ByteBuffer.allocate(1024).order(ByteOrder.LITTLE_ENDIAN);
    private int count;
    private int booleans;
    private long uncompressed;

    /** @param pageEnded hears the size of each page that is now held */
    ColumnOutput(SchemaElement element, LongConsumer pageEnded) {
        this.element = element;
        this.dictionary = new ValueDictionary(element.getType() == Type.BYTE_ARRAY);
        this.pageEnded = pageEnded;
    }

    public void addNull() {
        nulls.set(count++);
    }

    public void add(boolean value) {
        ByteBuffer room = room(1);
        if (booleans % Byte.SIZE == 0) {
            room.put((byte) 0);
        }
        int last = room.position() - 1;
        room.put(last, (byte) (room.get(last) | (value ? 1 : 0) << (booleans++ % Byte.SIZE)));
    }

    public void add(long value) {
        room(Long.BYTES).putLong(value);
    }

    public void add(double value) {
        room(Double.BYTES).putDouble(value);
    }

    public void add(byte[] utf8, int offset, int length) {
        room(Integer.BYTES + length).putInt(length).put(utf8, offset, length);
    }

    /** Counts one more value, and makes room for it. */
    private ByteBuffer room(int bytes) {
        if (values.position() >= PAGE_BYTES) {
            endPage();
        }
        count++;

        // The dictionary reads a word at a time.
        if (values.remaining() < bytes + Long.BYTES) {
            int capacity = Math.max(
                    values.position() + bytes + Long.BYTES,
                    Math.min(4 * values.capacity(), PAGE_BYTES + PAGE_BYTES / 8));
            values =
                    ByteBuffer.allocate(capacity).order(ByteOrder.LITTLE_ENDIAN).put(values.flip());
        }
        return values;
    }

    private void endPage() {
        try {
            byte[] numbers =
                    element.getType() == Type.BOOLEAN ? null : dictionary.encode(values, count - nulls.cardinality());
            ByteArrayOutputStream levels = new ByteArrayOutputStream();
            int groups = (count + Byte.SIZE - 1) / Byte.SIZE;
            // A definition level is 1 for a value and 0 for a null.
            nulls.flip(0, count);
            writeRun(groups, Arrays.copyOf(nulls.toByteArray(), groups), levels);
            ByteBuffer body = numbers == null ? values.flip() : ByteBuffer.wrap(numbers);
            byte[] page = ByteBuffer.allocate(Integer.BYTES + levels.size() + body.remaining())
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .putInt(levels.size())
                    .put(levels.toByteArray())
                    .put(body)
                    .array();
            Encoding encoding = numbers == null ? Encoding.PLAIN : Encoding.RLE_DICTIONARY;
            pageEnded.accept(write(
                    new PageHeader()
                            .setType(PageType.DATA_PAGE)
                            .setData_page_header(new DataPageHeader(count, encoding, Encoding.RLE, Encoding.RLE)),
                    page,
                    pages));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        values.clear();
        nulls.clear();
        count = 0;
        booleans = 0;
    }

    /** A bit-packed run of so many groups of 8 numbers. */
    static void writeRun(int groups, byte[] packed, OutputStream stream) throws IOException {
        BytesUtils.writeUnsignedVarInt(groups << 1 | 1, stream);
        stream.write(packed);
    }

    /** Compresses a page, and returns how many bytes it took with its header. */
    private int write(PageHeader header, byte[] page, OutputStream stream) throws IOException {
        byte[] compressed = new byte[SNAPPY.get().maxCompressedLength(page.length)];
        int length = SNAPPY.get().compress(page, 0, page.length, compressed, 0, compressed.length);
        ByteArrayOutputStream head = new ByteArrayOutputStream();
        Util.writePageHeader(header.setUncompressed_page_size(page.length).setCompressed_page_size(length), head);
        head.writeTo(stream);
        stream.write(compressed, 0, length);
        uncompressed += head.size() + page.length;
        return head.size() + length;
    }

    /** Writes the row group's pages at this position of the file, and describes them. */
    ColumnChunk drain(OutputStream stream, long position, int rows) throws IOException {
        endPage();
        ColumnMetaData description = new ColumnMetaData().setEncodings(List.of(Encoding.PLAIN, Encoding.RLE));
        long dictionaryBytes = 0;
        if (dictionary.size() > 0) {
            dictionaryBytes = write(
                    new PageHeader()
                            .setType(PageType.DICTIONARY_PAGE)
                            .setDictionary_page_header(new DictionaryPageHeader(dictionary.size(), Encoding.PLAIN)),
                    dictionary.values(),
                    stream);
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
                .setTotal_compressed_size(dictionaryBytes + pages.size())
                .setData_page_offset(position + dictionaryBytes);
        pages.writeTo(stream);
        return new ColumnChunk(0).setMeta_data(description);
    }
}
