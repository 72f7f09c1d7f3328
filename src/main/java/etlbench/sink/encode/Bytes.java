package etlbench.sink.encode;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A buffer that grows, in network byte order. */
final class Bytes {
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    byte[] array = new byte[1 << 12];
    int length;

    private void reserve(int more) {
        if (more > array.length - length) {
            array = Arrays.copyOf(array, Math.max(length + more, array.length + array.length / 2));
        }
    }

    void put(int octet) {
        reserve(1);
        array[length++] = (byte) octet;
    }

    /** Leaves room for so many bytes, and returns where they start. */
    int skip(int count) {
        reserve(count);
        length += count;
        return length - count;
    }

    void putShort(int value) {
        setShort(skip(Short.BYTES), value);
    }

    void setShort(int position, int value) {
        array[position] = (byte) (value >> 8);
        array[position + 1] = (byte) value;
    }

    /** A count from 1 to 8, and then so many of the value's lowest bytes. */
    void putSized(long value, int count) {
        reserve(Integer.BYTES + Long.BYTES);
        byte[] bytes = array;
        int at = length;
        INTS.set(bytes, at, count);
        LONGS.set(bytes, at + Integer.BYTES, value << (Long.SIZE - Byte.SIZE * count));
        length = at + Integer.BYTES + count;
    }

    void putInt(int value) {
        reserve(Integer.BYTES);
        setInt(length, value);
        length += Integer.BYTES;
    }

    void setInt(int position, int value) {
        INTS.set(array, position, value);
    }

    void putLong(long value) {
        reserve(Long.BYTES);
        LONGS.set(array, length, value);
        length += Long.BYTES;
    }

    void put(byte[] bytes, int offset, int count) {
        reserve(count);
        System.arraycopy(bytes, offset, array, length, count);
        length += count;
    }

    private static boolean hasSurrogate(String text) {
        for (int index = 0; index < text.length(); index++) {
            if (Character.isSurrogate(text.charAt(index))) {
                return true;
            }
        }
        return false;
    }

    /** Writes UTF-8, and refuses what PostgreSQL's text cannot hold. */
    void putText(char[] characters, int offset, int count) {
        reserve(count);
        int ascii = 0;
        for (; ascii < count && (char) (characters[offset + ascii] - 1) < 0x7F; ascii++) {
            array[length + ascii] = (byte) characters[offset + ascii];
        }
        length += ascii;
        if (ascii < count) {
            String rest = new String(characters, offset + ascii, count - ascii);
            if (rest.indexOf('\0') >= 0) {
                throw new Misfit("holds a NUL character, which PostgreSQL's text cannot");
            }
            byte[] utf8 = rest.getBytes(UTF_8);
            if (hasSurrogate(rest) && !new String(utf8, UTF_8).equals(rest)) {
                throw new Misfit("holds half of a surrogate pair");
            }
            put(utf8, 0, utf8.length);
        }
    }
}
