package etlbench.csvtool;

import static java.nio.charset.StandardCharsets.UTF_8;

import etlbench.format.Words;
import java.util.Arrays;

/** Bytes to look for. It tries eight places at a time, by the first, the middle and the last byte. */
final class Needle {
    private final byte[] wanted;

    /** @param text at least one character */
    Needle(String text) {
        wanted = text.getBytes(UTF_8);
    }

    /** Where it first starts between {@code from} and {@code to}, or else {@code to}. */
    int find(byte[] bytes, int from, int to) {
        int lastStart = to - wanted.length;
        for (int at = skip(bytes, from, lastStart); at <= lastStart; at = skip(bytes, at + 1, lastStart)) {
            if (Arrays.equals(bytes, at, at + wanted.length, wanted, 0, wanted.length)) {
                return at;
            }
        }
        return to;
    }

    /** Passes over places where it cannot start. */
    private int skip(byte[] bytes, int from, int lastStart) {
        int middle = wanted.length / 2;
        int last = wanted.length - 1;
        long firsts = (wanted[0] & 0xFF) * Words.ONES;
        long middles = (wanted[middle] & 0xFF) * Words.ONES;
        long lasts = (wanted[last] & 0xFF) * Words.ONES;
        int at = from;
        for (; at <= lastStart - Long.BYTES; at += Long.BYTES) {
            long differences = (Words.at(bytes, at) ^ firsts)
                    | (Words.at(bytes, at + middle) ^ middles)
                    | (Words.at(bytes, at + last) ^ lasts);
            long zeros = (differences - Words.ONES) & ~differences & Words.MARKS;
            if (zeros != 0) {
                return at + Words.first(zeros);
            }
        }
        return at;
    }
}
