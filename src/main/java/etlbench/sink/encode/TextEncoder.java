package etlbench.sink.encode;

import static java.nio.charset.StandardCharsets.UTF_8;

import etlbench.format.Values;

/** text, varchar and char. */
final class TextEncoder extends Encoder {
    private final String type;
    private final int longest;

    /** @param longest in characters; negative for any length */
    TextEncoder(String type, int longest) {
        this.type = type;
        this.longest = longest < 0 ? Integer.MAX_VALUE : longest;
    }

    @Override
    void text(char[] characters, int offset, int length, Wire wire) {
        parse(characters, offset, length, wire);
    }

    @Override
    boolean utf8(byte[] bytes, int offset, int length, Wire wire) {
        if (length <= longest && wire instanceof BinaryWire binary) {
            binary.bytes(bytes, offset, length);
            return true;
        }
        return false;
    }

    @Override
    void parse(char[] characters, int offset, int length, Wire wire) {
        // SQL lets spaces at the end be cut off.
        int kept = length;
        while (kept > longest && characters[offset + kept - 1] == ' ') {
            kept--;
        }
        if (kept > longest && Character.codePointCount(characters, offset, kept) > longest) {
            throw new Misfit("is too long for " + type);
        }
        wire.text(characters, offset, length);
    }

    @Override
    void typed(Object value, Wire wire) {
        value(value instanceof byte[] bytes ? decoded(bytes) : Texts.of(value), wire);
    }

    static String decoded(byte[] bytes) {
        if (Values.text(bytes, 0, bytes.length, UTF_8) instanceof String text) {
            return text;
        }
        throw new Misfit("is not valid UTF-8");
    }
}
