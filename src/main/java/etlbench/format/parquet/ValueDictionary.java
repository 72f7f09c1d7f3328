package etlbench.format.parquet;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The distinct values of a column in one row group, for as long as they are few. */
final class ValueDictionary {
    private static final int MOST_VALUES = 4096;
    private static final int MOST_BYTES = 128 * 1024;
    private static final int SLOT_BITS = 13;
    private static final long MIXER = 0x9E3779B97F4A7C15L;
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private final boolean strings;
    // A slot holds a value's number plus 1. Value n runs from starts[n] to starts[n + 1].
    private final short[] slots = new short[1 << SLOT_BITS];
    private final int[] starts = new int[MOST_VALUES + 1];
    private byte[] plain = new byte[1024];
    private int size;
    private int sizeInUse;
    private boolean full;

    /** @param strings whether each value has its length in front; otherwise it has 8 bytes */
    ValueDictionary(boolean strings) {
        this.strings = strings;
    }

    /**
     * A page of plain values as their numbers, in one bit-packed run; or null once there are too many.
     *
     * @param values with room for 8 more bytes after the last
     */
    byte @Nullable [] encode(ByteBuffer values, int count) throws IOException {
        short[] numbers = new short[full ? 0 : count];
        for (int index = 0, at = 0; index < count && !full; index++) {
            int end = at + (strings ? Integer.BYTES + values.getInt(at) : Long.BYTES);
            numbers[index] = number(values.array(), values.arrayOffset() + at, values.arrayOffset() + end);
            at = end;
        }
        if (full || count == 0) {
            return null;
        }
        sizeInUse = size;
        // Whole bytes pack themselves.
        int width = size > 1 << Byte.SIZE ? 2 : 1;
        int groups = (count + Byte.SIZE - 1) / Byte.SIZE;
        byte[] packed = new byte[groups * Byte.SIZE * width];
        for (int index = 0; index < count; index++) {
            packed[index * width + width - 1] = (byte) (numbers[index] >> Byte.SIZE);
            packed[index * width] = (byte) numbers[index];
        }
        ByteArrayOutputStream page = new ByteArrayOutputStream();
        page.write(width * Byte.SIZE);
        ColumnOutput.writeRun(groups, packed, page);
        return page.toByteArray();
    }

    /** How many values the pages so far refer to. */
    int size() {
        return sizeInUse;
    }

    /** Those values, in plain encoding. */
    byte[] values() {
        return Arrays.copyOf(plain, starts[sizeInUse]);
    }

    private short number(byte[] bytes, int from, int to) {
        long hash = 0;
        for (int at = from; at < to; at += Long.BYTES) {
            long word = (long) LONGS.get(bytes, at) << (Byte.SIZE * Math.max(0, at + Long.BYTES - to));
            hash = (hash + word) * MIXER;
            hash ^= hash >>> Integer.SIZE;
        }
        int slot = (int) ((hash * MIXER) >>> (Long.SIZE - SLOT_BITS));
        for (; slots[slot] != 0; slot = (slot + 1) & (slots.length - 1)) {
            if (Arrays.equals(bytes, from, to, plain, starts[slots[slot] - 1], starts[slots[slot]])) {
                return (short) (slots[slot] - 1);
            }
        }
        int end = starts[size] + to - from;
        full = size == MOST_VALUES || end > MOST_BYTES;
        if (!full) {
            plain = end > plain.length ? Arrays.copyOf(plain, 2 * end) : plain;
            System.arraycopy(bytes, from, plain, starts[size], to - from);
            starts[++size] = end;
            slots[slot] = (short) size;
        }
        return (short) (size - 1);
    }
}
