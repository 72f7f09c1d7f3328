package etlbench.csvtool;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** Rows as an array of objects. */
final class JsonSegment implements SegmentWriter {
    static final JsonFactory JSON = JsonFactory.builder()
            .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
            .build();

    private final JsonGenerator json;
    private final SerializedString[] names;
    private final Schema.Type[] types;

    JsonSegment(OutputStream stream, List<Schema.Column> columns) throws IOException {
        names = columns.stream()
                .map(column -> new SerializedString(column.name()))
                .toArray(SerializedString[]::new);
        types = columns.stream().map(Schema.Column::type).toArray(Schema.Type[]::new);
        // Jackson's own buffer would make a system call of every 8 kB.
        json = JSON.createGenerator(new BufferedOutputStream(stream, 64 * 1024));
        json.writeStartArray();
    }

    @Override
    public void visit(Row row) throws IOException {
        json.writeStartObject();
        for (int column = 0; column < names.length; column++) {
            json.writeFieldName(names[column]);
            if (types[column] == Schema.Type.STRING) {
                json.writeUTF8String(row.bytes(), row.offset(column), row.length(column));
            } else if (row.isNull(column)) {
                json.writeNull();
            } else if (types[column] == Schema.Type.NUMBER) {
                json.writeNumber(row.number(column));
            } else if (types[column] == Schema.Type.BOOL) {
                json.writeBoolean(row.truth(column));
            } else if (Double.isFinite(row.real(column))) {
                json.writeNumber(row.real(column));
            } else {
                throw new Row.Unfit("in " + names[column] + ", " + row.real(column) + " is no number that JSON has");
            }
        }
        json.writeEndObject();
    }

    @Override
    public void close() throws IOException {
        json.close();
    }
}
