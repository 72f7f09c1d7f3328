package etlbench.job.sql;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import etlbench.failure.Failure;
import etlbench.sink.CopyFormat;
import etlbench.sink.RowReceiver;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The next few rows of a source, in COPY's wire form. It refills itself as they are taken. */
final class RowBuffer implements RowReceiver {
    /** About how much a source adds at a time. */
    static final int FILL_BYTES = 64 * 1024;

    private final CopyFormat format;
    private final Predicate<RowBuffer> source;
    private byte[] bytes = new byte[2 * FILL_BYTES];
    // Row n runs from bounds[n] to bounds[n + 1].
    private int[] bounds = new int[1024];
    private int count;
    private int current;
    private boolean more = true;

    /** @param source adds whole rows, and says whether more may follow */
    RowBuffer(CopyFormat format, Predicate<RowBuffer> source) {
        this.format = format;
        this.source = source;
    }

    /** For a source that gives a row's values at a time, and then null. */
    static RowBuffer ofValues(Supplier<@Nullable List<@Nullable String>> rows) {
        return new RowBuffer(CopyFormat.TEXT, buffer -> {
            while (buffer.bounds[buffer.count] < FILL_BYTES) {
                List<@Nullable String> values = rows.get();
                if (values == null) {
                    return false;
                }
                byte[] line = CopyLine.join(values).getBytes(UTF_8);
                buffer.row(line, 0, line.length);
            }
            return true;
        });
    }

    CopyFormat format() {
        return format;
    }

    @Override
    public void row(byte[] row, int offset, int length) {
        if (count + 1 == bounds.length) {
            bounds = Arrays.copyOf(bounds, 2 * bounds.length);
        }
        bounds[count + 1] = bounds[count];
        count++;
        more(row, offset, length);
    }

    @Override
    public void more(byte[] part, int offset, int length) {
        int end = bounds[count];
        if (length > bytes.length - end) {
            bytes = Arrays.copyOf(bytes, Math.max(end + length, end + end / 2));
        }
        System.arraycopy(part, offset, bytes, end, length);
        bounds[count] = end + length;
    }

    /** Moves to the next row, or to the first. False if there is none. */
    boolean advance(Step reading) {
        current++;
        while (current >= count && more) {
            current = 0;
            count = 0;
            more = refill(reading);
        }
        return current < count;
    }

    private boolean refill(Step reading) {
        if (Thread.interrupted()) {
            throw Failure.failed("Interrupted.");
        }
        return reading.get(() -> source.test(this));
    }

    void forward(RowReceiver receiver) {
        receiver.row(bytes, bounds[current], bounds[current + 1] - bounds[current]);
    }

    /** For rows in the text form. */
    List<@Nullable String> values() {
        return CopyLine.split(new String(bytes, bounds[current], bounds[current + 1] - bounds[current] - 1, UTF_8));
    }

    /** A field of the row: its text or, in the binary form, a character for each byte. */
    @Nullable
    String field(int position) {
        if (format != CopyFormat.BINARY) {
            return values().get(position);
        }
        ByteBuffer row = ByteBuffer.wrap(bytes).position(bounds[current] + Short.BYTES);
        int length = row.getInt();
        for (int passed = 0; passed < position; passed++) {
            length = row.position(row.position() + Math.max(0, length)).getInt();
        }
        return length < 0 ? null : new String(bytes, row.position(), length, ISO_8859_1);
    }
}
