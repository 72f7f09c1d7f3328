package etlbench.format.csv;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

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

    /** Marks the bytes that have this value, from 0 to 255. */
    public static long matches(long word, int wanted) {
        long differences = word ^ (wanted * ONES);
        return ~(((differences & ~MARKS) + ~MARKS) | differences) & MARKS;
    }

    /** The first marked byte, from 0. */
    public static int first(long mask) {
        return Long.numberOfTrailingZeros(mask) >>> 3;
    }
}
