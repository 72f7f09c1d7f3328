package etlbench.format.parquet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import etlbench.format.Source;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.apache.parquet.VersionParser;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/**
 * What the end of a Parquet file says about the rest.
 *
 * @param writer null if unknown; the decoders work around the faults of some
 */
record Footer(MessageType schema, List<RowGroup> rowGroups, VersionParser.@Nullable ParsedVersion writer) {
    private static final int TAIL_BYTES = 8;

    static Footer read(FileChannel file) throws IOException {
        long tailAt = Math.max(0, file.size() - TAIL_BYTES);
        byte[] tail = Channels.newInputStream(file.position(tailAt)).readNBytes(TAIL_BYTES);
        String ending = new String(tail, ISO_8859_1);
        if (ending.endsWith("PARE")) {
            throw new IOException("encrypted Parquet is not supported");
        }
        long length = tailAt > 0
                ? ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN).getInt()
                : 0;
        if (!ending.endsWith("PAR1") || length <= 0 || length > tailAt) {
            throw new IOException("it starts like Parquet but has no footer. Is the file cut short?");
        }
        FileMetaData metadata =
                Util.readFileMetaData(new BufferedInputStream(Channels.newInputStream(file.position(tailAt - length))));
        refuseDeepNesting(metadata.getSchema());
        List<RowGroup> rowGroups = metadata.getRow_groups();
        // Only the schema is wanted of the converter. Statistics are slow to convert, and some writers' are broken.
        metadata.setRow_groups(List.of()).unsetColumn_orders();
        MessageType schema = new ParquetMetadataConverter()
                .fromParquetMetadata(metadata)
                .getFileMetaData()
                .getSchema();
        return new Footer(schema, rowGroups, writer(metadata.getCreated_by()));
    }

    private static void refuseDeepNesting(List<SchemaElement> schema) throws IOException {
        Deque<Integer> childrenLeft = new ArrayDeque<>();
        for (SchemaElement element : schema) {
            while (!childrenLeft.isEmpty() && childrenLeft.element() == 0) {
                childrenLeft.pop();
            }
            if (childrenLeft.size() > Source.DEEPEST_NESTING) {
                throw new IOException("its schema is nested deeper than the limit of " + Source.DEEPEST_NESTING);
            }
            if (!childrenLeft.isEmpty()) {
                childrenLeft.push(childrenLeft.pop() - 1);
            }
            childrenLeft.push(element.getNum_children());
        }
    }

    private static VersionParser.@Nullable ParsedVersion writer(@Nullable String createdBy) {
        try {
            return createdBy == null ? null : VersionParser.parse(createdBy);
        } catch (VersionParser.VersionParseException | RuntimeException unknown) {
            return null;
        }
    }
}
