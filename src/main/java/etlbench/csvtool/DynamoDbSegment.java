package etlbench.csvtool;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.NumberOutput;
import etlbench.failure.Failure;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Rows as one request of DynamoDB's BatchWriteItem. A row that the service would refuse is refused here. */
final class DynamoDbSegment implements SegmentWriter {
    static final int MOST_ITEMS = 25;

    private static final String KEY = "Key";
    private static final int LONGEST_KEY_BYTES = 2048;
    private static final int LARGEST_ITEM_BYTES = 400 * 1024;
    private static final int LARGEST_REQUEST_BYTES = 16 << 20;
    // A number is stored in 21 bytes at most.
    private static final int NUMBER_BYTES = 21;

    private final OutputStream stream;
    private final ByteArrayOutputStream request = new ByteArrayOutputStream();
    private final JsonGenerator json = JsonSegment.JSON.createGenerator(request);
    private final List<Schema.Column> columns;
    private final int key;
    private final Set<String> keys = new HashSet<>();

    DynamoDbSegment(OutputStream stream, Schema schema) throws IOException {
        this.stream = stream;
        this.columns = schema.columns();
        this.key = schema.names().indexOf(schema.key());
        json.writeStartObject();
        json.writeObjectFieldStart("RequestItems");
        json.writeArrayFieldStart(schema.table());
    }

    static void check(Schema schema) {
        int key = schema.names().indexOf(schema.key());
        if (!schema.table().matches("[\\w.-]{3,255}|arn:\\S{1,1020}")) {
            throw Failure.refused(
                    "For DynamoDB the schema needs a table_name of 3 to 255 letters, digits, dots, dashes and underscores.");
        }
        if (key < 0 || schema.columns().get(key).type() == Schema.Type.BOOL) {
            throw Failure.refused(
                    "For DynamoDB the schema needs a key that names a string or a number among its columns.");
        }
        if (schema.names().contains(KEY) && !schema.key().equals(KEY)) {
            throw Failure.refused(
                    "For DynamoDB the key is repeated as " + KEY + ", so no other column may have that name.");
        }
    }

    @Override
    public void visit(Row row) throws IOException {
        if (row.length(key) == 0 || row.length(key) > LONGEST_KEY_BYTES) {
            throw new Row.Unfit(
                    "the key is empty or longer than " + LONGEST_KEY_BYTES + " bytes, which DynamoDB refuses");
        }
        if (!keys.add(text(row, key))) {
            throw new Row.Unfit(
                    "the key " + text(row, key) + " is also that of a row just above, which DynamoDB refuses");
        }
        json.writeStartObject();
        json.writeObjectFieldStart("PutRequest");
        json.writeObjectFieldStart("Item");
        long size = columns.get(key).name().equals(KEY) ? 0 : attribute(KEY, row, key);
        for (int column = 0; column < columns.size(); column++) {
            size += attribute(columns.get(column).name(), row, column);
        }
        json.writeEndObject();
        json.writeEndObject();
        json.writeEndObject();
        if (size > LARGEST_ITEM_BYTES || request.size() + json.getOutputBuffered() >= LARGEST_REQUEST_BYTES - 3) {
            throw new Row.Unfit("it passes DynamoDB's limit of 400 KB for an item or of 16 MB for a request");
        }
    }

    /** Returns how much it adds to the item's size. An empty number or bool is left out. */
    private int attribute(String name, Row row, int column) throws IOException {
        Schema.Type type = columns.get(column).type();
        if (row.isNull(column) && type != Schema.Type.STRING) {
            return 0;
        }
        json.writeObjectFieldStart(name);
        if (type == Schema.Type.BOOL) {
            json.writeBooleanField("BOOL", row.truth(column));
        } else {
            json.writeStringField(type == Schema.Type.STRING ? "S" : "N", text(row, column));
        }
        json.writeEndObject();
        return name.getBytes(UTF_8).length + (type == Schema.Type.STRING ? row.length(column) : NUMBER_BYTES);
    }

    private String text(Row row, int column) {
        Schema.Column described = columns.get(column);
        if (described.type() != Schema.Type.FLOAT) {
            return described.type() == Schema.Type.STRING ? row.text(column) : Long.toString(row.number(column));
        }
        // Adding zero turns -0.0 into 0.0, which is the same key.
        double value = row.real(column) + 0.0;
        if (value != 0 && !(Math.abs(value) >= 1e-130 && Math.abs(value) < 1e126)) {
            throw new Row.Unfit(
                    "in " + described.name() + ", " + value + " is outside the range of DynamoDB's numbers");
        }
        return NumberOutput.toString(value, true);
    }

    @Override
    public void close() throws IOException {
        try (stream) {
            json.close();
            request.writeTo(stream);
        }
    }
}
