package etlbench.format.csv;

import etlbench.format.Words;
import java.nio.LongBuffer;
import java.util.Arrays;

/**
 * Counts the records in text without quotes. The work is a loop over arrays of longs with no sum in it, which is the
 * form that Java's compiler turns into vector instructions. That makes it several times as fast as a word at a time.
 */
public final class LineCounter {
    /** Lengths are multiples of this. */
    static final int STEP_BYTES = 4096;

    public static final int MOST_BYTES = 16 * STEP_BYTES;
    private static final int WORDS = STEP_BYTES / Long.BYTES;
    private static final long LOW_BYTES = 0x00FF00FF00FF00FFL;

    private final long[] words = new long[WORDS];
    private final long[] wordsBefore = new long[WORDS];
    // Each byte is a counter.
    private final long[] ends = new long[WORDS];
    private final long[] quotes = new long[WORDS];

    /** How many line breaks follow something other than a line break; or 0 if there is a quote. {@code from} is not 0. */
    public int count(byte[] bytes, int from, int length) {
        LongBuffer text = Words.of(bytes, from, length);
        LongBuffer shifted = Words.of(bytes, from - 1, length);
        while (text.hasRemaining()) {
            text.get(words);
            shifted.get(wordsBefore);
            markEnds(words, wordsBefore, ends);
            markQuotes(words, quotes);
        }
        return total();
    }

    private static void markEnds(long[] words, long[] before, long[] ends) {
        for (int index = 0; index < WORDS; index++) {
            ends[index] += (~noBreaks(words[index]) & noBreaks(before[index]) & Words.MARKS) >>> 7;
        }
    }

    private static void markQuotes(long[] words, long[] quotes) {
        for (int index = 0; index < WORDS; index++) {
            quotes[index] |= Words.matches(words[index], '"');
        }
    }

    private static long noBreaks(long word) {
        return Words.differs(word, '\n') & Words.differs(word, '\r');
    }

    private int total() {
        long sums = 0;
        long anyQuote = 0;
        for (int index = 0; index < WORDS; index++) {
            sums += (ends[index] & LOW_BYTES) + ((ends[index] >>> Byte.SIZE) & LOW_BYTES);
            anyQuote |= quotes[index];
        }
        Arrays.fill(ends, 0);
        Arrays.fill(quotes, 0);
        return anyQuote != 0 ? 0 : (int) ((sums * 0x0001000100010001L) >>> 48);
    }
}
