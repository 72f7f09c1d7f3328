package etlbench.sink.encode;

import static java.util.Objects.requireNonNull;

import etlbench.format.Batch;
import etlbench.format.RowSink;
import etlbench.sink.CopyFormat;
import etlbench.sink.RowReceiver;
import etlbench.sink.Rows;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One batch as rows of COPY, and the records that could not become rows. It is kept, so that any part can be sent again. */
public final class EncodedRows implements RowSink {
    /**
     * Why a record was left out.
     *
     * @param column its position among the wanted fields, or -1 if the whole record is at fault
     */
    public record Problem(int record, int column, String reason, boolean ambiguous) {}

    private final Bytes bytes = new Bytes();
    private final List<Problem> problems = new ArrayList<>();
    private Encoder[] encoders = {};
    private Wire wire = new BinaryWire(bytes);
    private boolean binary;
    private int[] starts = new int[1];
    private int[] records = new int[1];
    private int count;
    private int blanks;
    private @Nullable Problem problem;

    /** Replaces what it holds. The memory is used again. */
    public void encode(Batch batch, List<Encoder> columns) {
        encode(batch, columns, true);
    }

    /** The same for a caller that may need the text form. */
    public void encode(Batch batch, List<Encoder> columns, boolean mayBeBinary) {
        encoders = columns.toArray(Encoder[]::new);
        binary = mayBeBinary && columns.stream().allMatch(Encoder::isBinary);
        wire = binary ? new BinaryWire(bytes) : TextWire.into(bytes);
        if (starts.length <= batch.size()) {
            starts = new int[batch.size() + 1];
            records = new int[batch.size() + 1];
        }
        count = 0;
        blanks = 0;
        problems.clear();
        batch.writeTo(this);
    }

    public CopyFormat format() {
        return binary ? CopyFormat.BINARY : CopyFormat.TEXT;
    }

    public int count() {
        return count;
    }

    /** How many records held nothing. */
    public int blanks() {
        return blanks;
    }

    public List<Problem> problems() {
        return problems;
    }

    /** The index in the batch of the record that became this row. */
    public int recordOf(int row) {
        return records[row];
    }

    /** Forgets the rows after so many, and the problems among them. */
    public void keepFirst(long rows) {
        if (rows < count) {
            count = (int) rows;
            problems.removeIf(later -> later.record >= records[count]);
        }
    }

    /** All the rows, until the next batch. */
    public ByteBuffer bytes() {
        return ByteBuffer.wrap(bytes.array, 0, starts[count]);
    }

    public Rows slice(int from, int to) {
        return from == 0 ? writer -> writer.rows(to, bytes.array, starts[to]) : writer -> forward(from, to, writer);
    }

    public void forward(int from, int to, RowReceiver receiver) {
        for (int row = from; row < to; row++) {
            receiver.row(bytes.array, starts[row], starts[row + 1] - starts[row]);
        }
    }

    @Override
    public void begin(int index) {
        records[count] = index;
        problem = null;
        bytes.length = starts[count];
        if (binary) {
            bytes.putShort(encoders.length);
        }
    }

    @Override
    public void integer(int column, long value) {
        try {
            encoders[column].integer(value, wire);
        } catch (Misfit misfit) {
            note(column, value, misfit);
        }
    }

    @Override
    public void real(int column, double value) {
        try {
            encoders[column].real(value, wire);
        } catch (Misfit misfit) {
            note(column, value, misfit);
        }
    }

    @Override
    public void text(int column, char[] characters, int offset, int length) {
        try {
            encoders[column].text(characters, offset, length, wire);
        } catch (Misfit misfit) {
            note(column, new String(characters, offset, length), misfit);
        }
    }

    @Override
    public boolean ascii(int column, byte[] text, int offset, int length) {
        return encoders[column].ascii(text, offset, length, wire);
    }

    @Override
    public boolean utf8(int column, byte[] text, int offset, int length) {
        return encoders[column].utf8(text, offset, length, wire);
    }

    @Override
    public void value(int column, @Nullable Object value) {
        try {
            encoders[column].value(value, wire);
        } catch (Misfit misfit) {
            note(column, requireNonNull(value), misfit);
        }
    }

    private void note(int column, Object value, Misfit misfit) {
        if (problem == null) {
            problem = new Problem(
                    records[count], column, Texts.quoted(value) + " " + misfit.getMessage(), misfit.isAmbiguous());
        }
    }

    @Override
    public void end() {
        if (problem != null) {
            problems.add(problem);
            return;
        }
        if (!binary) {
            // In place of the last field's tab.
            bytes.array[bytes.length - 1] = '\n';
        }
        starts[++count] = bytes.length;
    }

    @Override
    public void malformed(String reason) {
        problems.add(new Problem(records[count], -1, reason, false));
    }

    @Override
    public void blank() {
        blanks++;
    }
}
