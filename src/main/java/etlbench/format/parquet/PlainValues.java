package etlbench.format.parquet;

import etlbench.format.Words;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Values in Parquet's plain encoding, in a buffer that grows. */
final class PlainValues {
    private byte[] bytes = new byte[1024];
    private int length;

    void add(long value) {
        reserve(Long.BYTES);
        Words.put(bytes, length, value);
        length += Long.BYTES;
    }

    /** @param utf8 with two words to spare after the string */
    void add(byte[] utf8, int offset, int count) {
        reserve(Integer.BYTES + count);
        Words.put(bytes, length, count);
        Words.copy(utf8, offset, bytes, length + Integer.BYTES, count);
        length += Integer.BYTES + count;
    }

    /** @param index how many booleans came before */
    void addBit(int index, long bit) {
        reserve(1);
        length = index / Byte.SIZE + 1;
        int place = index % Byte.SIZE;
        bytes[length - 1] = (byte) ((bytes[length - 1] & ((1 << place) - 1)) | (bit << place));
    }

    private void reserve(int count) {
        if (bytes.length - length - 2 * Long.BYTES < count) {
            bytes = Arrays.copyOf(
                    bytes,
                    Math.max(
                            length + count + 2 * Long.BYTES,
                            length < 1 << 16 ? 4 * bytes.length : length + length / 4));
        }
    }

    /** Whether these are the bytes before {@code end}. */
    boolean endsIn(int end, byte[] other, int offset, int count) {
        return Arrays.equals(bytes, end - count, end, other, offset, offset + count);
    }

    int length() {
        return length;
    }

    ByteBuffer buffer() {
        return ByteBuffer.wrap(bytes, 0, length);
    }

    void clear() {
        length = 0;
    }
}
