package etlbench.format;

import org.jspecify.annotations.Nullable;

/** Takes records, value by value. A column is a position among the wanted fields, and they come in order. */
public interface RowSink {
    /** Starts the batch's record with this index, and drops any that was not ended. */
    void begin(int index);

    void integer(int column, long value);

    void real(int column, double value);

    /** The characters are only lent. */
    void text(int column, char[] characters, int offset, int length);

    /**
     * A shortcut for text in ASCII without a NUL, where the array has 16 bytes to spare after it. False if it was not taken, in which case
     * it follows as {@link #text}.
     */
    default boolean ascii(int column, byte[] bytes, int offset, int length) {
        return false;
    }

    /** The same for valid UTF-8 beyond ASCII. */
    default boolean utf8(int column, byte[] bytes, int offset, int length) {
        return false;
    }

    /**
     * Null, a String, Boolean, Number, byte[] or UUID, a value of {@code java.time}, or a List or Map of such values.
     * Anything else counts as its {@code toString()}.
     */
    void value(int column, @Nullable Object value);

    void end();

    /** Ends a record that is broken as a whole. */
    void malformed(String reason);

    /** Ends a record that turned out to hold nothing. */
    void blank();
}
