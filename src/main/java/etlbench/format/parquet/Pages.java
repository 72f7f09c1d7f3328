package etlbench.format.parquet;

import etlbench.progress.Units;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.zip.CRC32;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** One column of one row group, read a page at a time. Parquet's own reader would hold the whole row group. */
final class Pages implements PageReader {
    private static final int LARGEST_PAGE_BYTES = 1 << 30;

    private final FileChannel file;
    private final ColumnMetaData chunk;
    private long position;

    Pages(FileChannel file, ColumnMetaData chunk) {
        this.file = file;
        this.chunk = chunk;
        long dictionary = chunk.getDictionary_page_offset();
        this.position =
                dictionary > 0 && dictionary < chunk.getData_page_offset() ? dictionary : chunk.getData_page_offset();
    }

    @Override
    public long getTotalValueCount() {
        return chunk.getNum_values();
    }

    @Override
    public @Nullable DictionaryPage readDictionaryPage() {
        try {
            long start = position;
            PageHeader header = header();
            if (header.getType() != PageType.DICTIONARY_PAGE) {
                position = start;
                return null;
            }
            return new DictionaryPage(
                    whole(header),
                    header.getDictionary_page_header().getNum_values(),
                    encoding(header.getDictionary_page_header().getEncoding()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public DataPage readPage() {
        try {
            while (true) {
                PageHeader header = header();
                if (header.getType() == PageType.DATA_PAGE
                        && header.getData_page_header().getNum_values() > 0) {
                    DataPageHeader page = header.getData_page_header();
                    return new DataPageV1(
                            whole(header),
                            page.getNum_values(),
                            header.getUncompressed_page_size(),
                            null,
                            encoding(page.getRepetition_level_encoding()),
                            encoding(page.getDefinition_level_encoding()),
                            encoding(page.getEncoding()));
                }
                if (header.getType() == PageType.DATA_PAGE_V2
                        && header.getData_page_header_v2().getNum_values() > 0) {
                    return secondVersion(header);
                }
                position += header.getCompressed_page_size();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Its levels come first, and are never compressed. */
    private DataPage secondVersion(PageHeader header) throws IOException {
        DataPageHeaderV2 page = header.getData_page_header_v2();
        byte[] bytes = body(header);
        int repetitions = page.getRepetition_levels_byte_length();
        int levels = repetitions + page.getDefinition_levels_byte_length();
        CompressionCodec codec = page.isIs_compressed() ? chunk.getCodec() : CompressionCodec.UNCOMPRESSED;
        return DataPageV2.uncompressed(
                page.getNum_rows(),
                page.getNum_nulls(),
                page.getNum_values(),
                BytesInput.from(bytes, 0, repetitions),
                BytesInput.from(bytes, repetitions, levels - repetitions),
                encoding(page.getEncoding()),
                BytesInput.from(Codecs.decompress(codec, bytes, levels, header.getUncompressed_page_size() - levels)),
                null);
    }

    private PageHeader header() throws IOException {
        int guess = 256;
        InputStream buffered = new BufferedInputStream(Channels.newInputStream(file.position(position)), guess);
        BoundedInputStream counted =
                BoundedInputStream.builder().setInputStream(buffered).get();
        PageHeader header = Util.readPageHeader(counted);
        position += counted.getCount();
        if (header.getCompressed_page_size() < 0 || header.getCompressed_page_size() > file.size() - position) {
            throw new IOException("a page runs past the end of the file");
        }
        if (header.getUncompressed_page_size() > LARGEST_PAGE_BYTES) {
            throw new IOException("a page is larger than the limit of " + Units.bytes(LARGEST_PAGE_BYTES));
        }
        return header;
    }

    private BytesInput whole(PageHeader header) throws IOException {
        return BytesInput.from(
                Codecs.decompress(chunk.getCodec(), body(header), 0, header.getUncompressed_page_size()));
    }

    private byte[] body(PageHeader header) throws IOException {
        byte[] bytes = new byte[header.getCompressed_page_size()];
        new DataInputStream(Channels.newInputStream(file.position(position))).readFully(bytes);
        position += bytes.length;
        if (header.isSetCrc()) {
            CRC32 checksum = new CRC32();
            checksum.update(bytes);
            if ((int) checksum.getValue() != header.getCrc()) {
                throw new IOException(
                        "a page of " + String.join(".", chunk.getPath_in_schema()) + " fails its checksum");
            }
        }
        return bytes;
    }

    private static Encoding encoding(org.apache.parquet.format.Encoding written) {
        return Encoding.valueOf(written.name());
    }
}
