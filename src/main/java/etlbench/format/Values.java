package etlbench.format;

import java.nio.charset.Charset;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One column of a {@link ColumnBatch}. Plain numbers stay unboxed. */
public interface Values {
    @Nullable
    Object get(int row);

    default void write(int row, int column, RowSink sink) {
        sink.value(column, get(row));
    }

    static Values of(@Nullable Object[] values) {
        return row -> values[row];
    }

    /** Text where the bytes are valid in the charset. Otherwise they stay bytes, which no text column accepts. */
    static Object text(byte[] bytes, int offset, int length, Charset charset) {
        String text = new String(bytes, offset, length, charset);
        if (text.indexOf('\uFFFD') < 0) {
            return text;
        }
        byte[] raw = Arrays.copyOfRange(bytes, offset, offset + length);
        return Arrays.equals(text.getBytes(charset), raw) ? text : raw;
    }
}
