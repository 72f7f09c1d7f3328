package etlbench.sink.encode;

import etlbench.format.Words;

/** Reads decimal digits from ASCII, eight at a time and with no branch that depends on their number. */
final class Digits {
    /** What the methods give for anything but digits. */
    static final long NONE = -1;

    private static final long[] POWERS = {1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000};

    private Digits() {}

    /** Up to eight digits; 0 if there are none. */
    private static long value(byte[] bytes, int at, int count) {
        // Two shifts, since Java cannot shift by 64.
        int unused = 4 * (Long.BYTES - count);
        long digits = (Words.at(bytes, at) ^ ('0' * Words.ONES)) << unused << unused;
        if (((digits + (0x80 - 10) * Words.ONES) & Words.MARKS) != 0) {
            return NONE;
        }
        long pairs = (digits * 10 + (digits >>> 8)) & 0x00FF00FF00FF00FFL;
        long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000FFFF0000FFFFL;
        return (fours * 10_000 + (fours >>> 32)) & 0xFFFFFFFFL;
    }

    /** 1 for a minus sign, and otherwise 0. */
    static int minus(byte character) {
        return (((character ^ '-') & 0xFF) - 1) >>> 31;
    }

    /** Two runs of up to eight digits each, as one number. */
    static long joined(byte[] bytes, int at, int count, int secondAt, int secondCount) {
        long first = value(bytes, at, count);
        long second = value(bytes, secondAt, secondCount);
        return (first | second) < 0 ? NONE : first * POWERS[secondCount] + second;
    }
}
