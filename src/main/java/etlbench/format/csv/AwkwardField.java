package etlbench.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import etlbench.format.RowSink;
import etlbench.format.Words;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.util.Arrays;

/** For {@link SimpleRecords}, a field that is in quotes or holds more than printable ASCII. */
final class AwkwardField {
    private final CharsetDecoder decoder = UTF_8.newDecoder();
    private final byte[] bytes;
    private final int to;
    private final byte delimiter;
    private byte[] value = new byte[256];
    private CharBuffer characters = CharBuffer.allocate(256);
    private int length;
    // The highest bit of some byte is set if the value is not ASCII, and if it holds a NUL.
    private long unusual;
    private long nuls;

    /** @param to at least a word before the end of the array */
    AwkwardField(byte[] bytes, int to, byte delimiter) {
        this.bytes = bytes;
        this.to = to;
        this.delimiter = delimiter;
    }

    /** Reads the field that starts here, and returns where it ends; or {@code to}, if it is for the parser to judge. */
    int read(int start) {
        length = 0;
        unusual = 0;
        nuls = 0;
        int end;
        if (bytes[start] == '"') {
            end = copyUpTo(start + 1, '"', '"', '"') + 1;
            while (end < to && bytes[end] == '"') {
                value[length++] = '"';
                end = copyUpTo(end + 1, '"', '"', '"') + 1;
            }
        } else {
            end = copyUpTo(start, delimiter, '\n', '\r');
        }
        return end < to && (isAscii() || decode()) ? end : to;
    }

    private int copyUpTo(int from, int one, int another, int third) {
        for (int at = from; at < to; at += Long.BYTES) {
            if (value.length - length < 4 * Long.BYTES) {
                value = Arrays.copyOf(value, 2 * value.length);
            }
            long word = Words.at(bytes, at);
            long stops = Words.matches(word, one) | Words.matches(word, another) | Words.matches(word, third);
            Words.put(value, length, word);
            long taken = Long.lowestOneBit(stops) - 1;
            unusual |= word & taken;
            nuls |= Words.matches(word, 0) & taken;
            length += Words.first(stops);
            if (stops != 0) {
                return at + Words.first(stops);
            }
        }
        return to;
    }

    private boolean isAscii() {
        return ((unusual | nuls) & Words.MARKS) == 0;
    }

    private boolean decode() {
        characters = characters.capacity() < length ? CharBuffer.allocate(value.length) : characters.clear();
        return decoder.reset()
                .decode(ByteBuffer.wrap(value, 0, length), characters, true)
                .isUnderflow();
    }

    /** Passes on the value that was read. */
    void pass(int column, RowSink sink) {
        if (isAscii()) {
            if (sink.ascii(column, value, 0, length)) {
                return;
            }
            decode();
        } else if (nuls == 0 && sink.utf8(column, value, 0, length)) {
            return;
        }
        sink.text(column, characters.array(), 0, characters.position());
    }
}
