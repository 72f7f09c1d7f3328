package etlbench.format;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Text that is still a file's bytes. */
public final class Utf8 {
    /** How many bytes an array must have after the text. */
    public static final int SPARE_BYTES = 16;

    private Utf8() {}

    /** Gives it to the sink by the shortest way that the sink takes. False if it may not be valid. */
    public static boolean pass(byte[] bytes, int offset, int length, int column, RowSink sink) {
        long unusual = 0;
        long nuls = 0;
        for (int done = 0; done < length; done += Long.BYTES) {
            long word = Words.at(bytes, offset + done);
            long taken = -1L >>> (Byte.SIZE * Math.max(0, done + Long.BYTES - length));
            unusual |= word & taken & Words.MARKS;
            nuls |= Words.matches(word, 0) & taken;
        }
        if (unusual != 0 && new String(bytes, offset, length, UTF_8).indexOf('\uFFFD') >= 0) {
            return false;
        }
        if (nuls != 0
                || !(unusual != 0
                        ? sink.utf8(column, bytes, offset, length)
                        : sink.ascii(column, bytes, offset, length))) {
            char[] characters = new String(bytes, offset, length, UTF_8).toCharArray();
            sink.text(column, characters, 0, characters.length);
        }
        return true;
    }
}
