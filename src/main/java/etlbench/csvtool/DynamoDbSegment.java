package etlbench.csvtool;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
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

    private static final JsonFactory JSON = new JsonFactory();
    private static final String KEY = "Key";
    private static final int LONGEST_KEY_BYTES = 2048;
    private static final int LARGEST_ITEM_BYTES = 400 * 1024;
    private static final int LARGEST_REQUEST_BYTES = 16 << 20;
    // A number is stored in 21 bytes at most.
    private static final int NUMBER_BYTES = 21;

    private final OutputStream stream;
    private final ByteArrayOutputStream request = new ByteArrayOutputStream();
    private final JsonGenerator json = JSON.createGenerator(request);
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
    public void visit(Rows rows) throws IOException {
        for (int row = 0; row < rows.count(); row++) {
            write(rows, row);
        }
    }

    private void write(Rows rows, int row) throws IOException {
        if (rows.length(rows.cell(row, key)) == 0 || rows.length(rows.cell(row, key)) > LONGEST_KEY_BYTES) {
            throw new Rows.Unfit(
                    row, "the key is empty or longer than " + LONGEST_KEY_BYTES + " bytes, which DynamoDB refuses");
        }
        if (!keys.add(text(rows, row, key))) {
            throw new Rows.Unfit(
                    row,
                    "the key " + text(rows, row, key) + " is also that of a row just above, which DynamoDB refuses");
        }
        json.writeStartObject();
        json.writeObjectFieldStart("PutRequest");
        json.writeObjectFieldStart("Item");
        long size = columns.get(key).name().equals(KEY) ? 0 : attribute(KEY, rows, row, key);
        for (int column = 0; column < columns.size(); column++) {
            size += attribute(columns.get(column).name(), rows, row, column);
        }
        json.writeEndObject();
        json.writeEndObject();
        json.writeEndObject();
        if (size > LARGEST_ITEM_BYTES || request.size() + json.getOutputBuffered() >= LARGEST_REQUEST_BYTES - 3) {
            throw new Rows.Unfit(row, "it passes DynamoDB's limit of 400 KB for an item or of 16 MB for a request");
        }
    }

    /** Returns how much it adds to the item's size. An empty number or bool is left out. */
    private int attribute(String name, Rows rows, int row, int column) throws IOException {
        Schema.Type type = columns.get(column).type();
        if (rows.isNull(rows.cell(row, column)) && type != Schema.Type.STRING) {
            return 0;
        }
        json.writeObjectFieldStart(name);
        if (type == Schema.Type.BOOL) {
            json.writeBooleanField("BOOL", rows.number(rows.cell(row, column)) != 0);
        } else {
            json.writeStringField(type == Schema.Type.STRING ? "S" : "N", text(rows, row, column));
        }
        json.writeEndObject();
        return name.getBytes(UTF_8).length
                + (type == Schema.Type.STRING ? rows.length(rows.cell(row, column)) : NUMBER_BYTES);
    }

    private String text(Rows rows, int row, int column) {
        Schema.Column described = columns.get(column);
        if (described.type() != Schema.Type.FLOAT) {
            return described.type() == Schema.Type.STRING
                    ? rows.text(rows.cell(row, column))
                    : Long.toString(rows.number(rows.cell(row, column)));
        }
        // Adding zero turns -0.0 into 0.0, which is the same key.
        double value = rows.real(rows.cell(row, column)) + 0.0;
        if (value != 0 && !(Math.abs(value) >= 1e-130 && Math.abs(value) < 1e126)) {
            throw new Rows.Unfit(
                    row, "in " + described.name() + ", " + value + " is outside the range of DynamoDB's numbers");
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
