package etlbench.format.parquet;

import etlbench.format.Words;
import java.util.Arrays;

/** The distinct values of a column in one row group, for as long as they are few. */
final class ValueDictionary {
    /** In place of a number, for a value that there is no room for. */
    static final int FULL = -1;

    private static final int MOST_VALUES = 4096;
    private static final int MOST_BYTES = 128 * 1024;
    private static final int SLOT_BITS = 14;
    private static final long MIXER = 0x9E3779B97F4A7C15L;
    // A string up to this long is told from all others by two words, of which one also holds its length.
    private static final int SHORT_BYTES = 2 * Long.BYTES - 1;

    // A slot holds a value's number plus 1.
    private final short[] slots = new short[1 << SLOT_BITS];
    private final PlainValues plain = new PlainValues();
    // For each value, its two words and where it ends among the plain ones.
    private long[] keys = new long[3 * 64];
    private int size;

    int number(long value) {
        int slot = slot(value, 0);
        if (slots[slot] != 0 || size == MOST_VALUES) {
            return slots[slot] - 1;
        }
        plain.add(value);
        return enter(slot, value, 0);
    }

    /** @param utf8 with two words to spare after the string */
    int number(byte[] utf8, int offset, int length) {
        long first = Words.start(utf8, offset, length);
        long second = length <= SHORT_BYTES
                ? Words.start(utf8, offset + Long.BYTES, length - Long.BYTES) << Byte.SIZE | length
                : hash(utf8, offset, length) << Byte.SIZE | 0xFF;
        int slot = slot(first, second);
        if (slots[slot] != 0) {
            // Two long strings with one hash are too rare to provide for.
            return length <= SHORT_BYTES || plain.endsIn((int) keys[3 * slots[slot] - 1], utf8, offset, length)
                    ? slots[slot] - 1
                    : FULL;
        }
        if (size == MOST_VALUES || plain.length() + length > MOST_BYTES) {
            return FULL;
        }
        plain.add(utf8, offset, length);
        return enter(slot, first, second);
    }

    /** It holds the length in its lowest bits, so equal hashes mean equal lengths. */
    private static long hash(byte[] bytes, int offset, int length) {
        long hash = 0;
        for (int at = Long.BYTES; at < length; at += Long.BYTES) {
            hash = (hash + Words.start(bytes, offset + at, length - at)) * MIXER;
            hash ^= hash >>> Integer.SIZE;
        }
        return hash << 18 | Math.min(length, MOST_BYTES + 1);
    }

    /** The slot that has these words, or the free one that is to get them. */
    private int slot(long first, long second) {
        long mixed = (first + second * MIXER) * MIXER;
        int slot = (int) (((mixed ^ (mixed >>> Integer.SIZE)) * MIXER) >>> (Long.SIZE - SLOT_BITS));
        while (slots[slot] != 0 && ((keys[3 * slots[slot] - 3] ^ first) | (keys[3 * slots[slot] - 2] ^ second)) != 0) {
            slot = (slot + 1) & (slots.length - 1);
        }
        return slot;
    }

    private int enter(int slot, long first, long second) {
        keys = 3 * size == keys.length ? Arrays.copyOf(keys, 4 * keys.length) : keys;
        keys[3 * size] = first;
        keys[3 * size + 1] = second;
        keys[3 * size + 2] = plain.length();
        slots[slot] = (short) ++size;
        return size - 1;
    }

    int size() {
        return size;
    }

    PlainValues values() {
        return plain;
    }
}
