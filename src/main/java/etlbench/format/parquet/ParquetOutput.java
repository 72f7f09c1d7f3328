package etlbench.format.parquet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.Util;

/**
 * Writes a Parquet file of flat, nullable columns, with Snappy, and with a dictionary where a column has few values. Give each {@link #column} as many values
 * as the others, then call {@link #endRows}.
 */
public final class ParquetOutput implements Closeable {
    private static final byte[] MAGIC = "PAR1".getBytes(ISO_8859_1);
    private static final int GROUP_ROWS = 1 << 20;
    private static final int GROUP_BYTES = 16 << 20;

    /** What a column holds. */
    public enum Type {
        BOOLEAN,
        INT64,
        DOUBLE,
        STRING
    }

    /** A column's definition. */
    public record Field(String name, Type type) {}

    private final OutputStream stream;
    private final List<SchemaElement> schema = new ArrayList<>();
    private final ColumnOutput[] columns;
    private final List<RowGroup> groups = new ArrayList<>();
    private long position = MAGIC.length;
    private long rows;
    private int groupRows;
    private long groupBytes;

    /** Takes the stream over, and closes it. */
    public ParquetOutput(OutputStream stream, List<Field> fields) throws IOException {
        this.stream = new BufferedOutputStream(stream);
        this.columns = new ColumnOutput[fields.size()];
        schema.add(new SchemaElement("schema").setNum_children(fields.size()));
        fields.forEach(field -> schema.add(element(field)));
        startGroup();
        this.stream.write(MAGIC);
    }

    private static SchemaElement element(Field field) {
        SchemaElement element = new SchemaElement(field.name()).setRepetition_type(FieldRepetitionType.OPTIONAL);
        return field.type() == Type.STRING
                ? element.setType(org.apache.parquet.format.Type.BYTE_ARRAY)
                        .setConverted_type(ConvertedType.UTF8)
                        .setLogicalType(LogicalType.STRING(new StringType()))
                : element.setType(
                        org.apache.parquet.format.Type.valueOf(field.type().name()));
    }

    /** Until the next {@link #endRows}. */
    public ColumnOutput column(int position) {
        return columns[position];
    }

    public void endRows(int count) throws IOException {
        groupRows += count;
        if (groupRows >= GROUP_ROWS || groupBytes >= GROUP_BYTES) {
            endGroup();
            startGroup();
        }
    }

    private void startGroup() {
        Arrays.setAll(columns, index -> new ColumnOutput(schema.get(index + 1), pageBytes -> groupBytes += pageBytes));
        groupRows = 0;
        groupBytes = 0;
    }

    private void endGroup() throws IOException {
        List<ColumnChunk> chunks = new ArrayList<>();
        long uncompressed = 0;
        for (ColumnOutput column : columns) {
            ColumnChunk chunk = column.drain(stream, position, groupRows);
            chunks.add(chunk);
            position += chunk.getMeta_data().getTotal_compressed_size();
            uncompressed += chunk.getMeta_data().getTotal_uncompressed_size();
        }
        groups.add(new RowGroup(chunks, uncompressed, groupRows));
        rows += groupRows;
    }

    @Override
    public void close() throws IOException {
        try (stream) {
            if (groupRows > 0) {
                endGroup();
            }
            ByteArrayOutputStream footer = new ByteArrayOutputStream();
            Util.writeFileMetaData(new FileMetaData(1, schema, rows, groups).setCreated_by("bench"), footer);
            footer.writeTo(stream);
            stream.write(ByteBuffer.allocate(Integer.BYTES)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .putInt(footer.size())
                    .array());
            stream.write(MAGIC);
        }
    }
}
