package etlbench.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;

/** Eight bytes of text in a long, the first in its lowest bits. A mask marks a byte with that byte's highest bit. */
public final class Words {
    public static final long ONES = 0x0101010101010101L;
    public static final long MARKS = ONES << 7;

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private Words() {}

    public static long at(byte[] bytes, int from) {
        return (long) LONGS.get(bytes, from);
    }

    /** With zeros for the bytes from {@code to} on. */
    public static long at(byte[] bytes, int from, int to) {
        if (to - from >= Long.BYTES) {
            return at(bytes, from);
        }
        long word = 0;
        for (int at = to - 1; at >= from; at--) {
            word = word << 8 | (bytes[at] & 0xFF);
        }
        return word;
    }

    /** The first so many bytes, with zeros after them. The array has a whole word there. */
    public static long start(byte[] bytes, int from, int count) {
        // No branch, since lengths cannot be predicted; and two shifts, since Java cannot shift by 64.
        int half = 4 * Math.max(0, Math.min(count, Long.BYTES));
        return at(bytes, from) & ~(-1L << half << half);
    }

    /** Up to eight letters of ASCII. */
    public static long of(String letters) {
        return at(letters.getBytes(UTF_8), 0, letters.length());
    }

    public static LongBuffer of(byte[] bytes, int from, int length) {
        return ByteBuffer.wrap(bytes, from, length)
                .order(ByteOrder.LITTLE_ENDIAN)
                .asLongBuffer();
    }

    public static void put(byte[] bytes, int at, long word) {
        LONGS.set(bytes, at, word);
    }

    /** Quicker than {@code arraycopy} for a few bytes. Both arrays have two words to spare. */
    public static void copy(byte[] source, int from, byte[] target, int at, int count) {
        if (count <= 2 * Long.BYTES) {
            put(target, at, at(source, from));
            put(target, at + Long.BYTES, at(source, from + Long.BYTES));
        } else {
            System.arraycopy(source, from, target, at, count);
        }
    }

    /** Marks the bytes that have this value, from 0 to 255. */
    public static long matches(long word, int wanted) {
        return ~differs(word, wanted) & MARKS;
    }

    /** Marks the bytes that have any other. The lower bits mean nothing. */
    public static long differs(long word, int wanted) {
        long differences = word ^ (wanted * ONES);
        return ((differences & ~MARKS) + ~MARKS) | differences;
    }

    /** The first marked byte, from 0. */
    public static int first(long mask) {
        return Long.numberOfTrailingZeros(mask) >>> 3;
    }
}
