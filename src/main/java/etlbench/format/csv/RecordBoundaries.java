package etlbench.format.csv;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Finds where CSV records end without parsing them, eight bytes at a time.
 *
 * <p>The rules are FastCSV's. A record ends at LF, CR or CRLF outside quotes. A quote opens a quoted field only as the
 * field's first character, and is data anywhere else. An empty line is not a record. The text may be in any encoding
 * in which the delimiter, the quote, CR and LF are single bytes that no other character contains, such as UTF-8.
 */
public final class RecordBoundaries {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    // A mask marks a byte of a word with the byte's highest bit.
    private static final long ONES = 0x0101010101010101L;
    private static final long MARKS = ONES << 7;
    private static final long FIRST = 0x80;

    /**
     * The whole records at the start of some bytes.
     *
     * @param end where the bytes that follow these records start
     * @param unclosedQuote whether the input ended inside a quoted field
     */
    public record Span(int end, int records, boolean unclosedQuote) {}

    private final byte delimiter;

    public RecordBoundaries(byte delimiter) {
        this.delimiter = delimiter;
    }

    /** Passes over every whole record. */
    public Span scan(byte[] bytes, int from, int to, boolean endOfInput) {
        return scan(bytes, from, to, endOfInput, Integer.MAX_VALUE);
    }

    /**
     * Passes over whole records, but no more than {@code limit}, which is at least 1.
     *
     * @param from the start of a record or of an empty line, and after any byte order mark
     * @param endOfInput whether nothing follows {@code to}, so that a last line needs no line break
     */
    public Span scan(byte[] bytes, int from, int to, boolean endOfInput, int limit) {
        // A CR at the very end may be half of a CRLF.
        int stop = !endOfInput && to > from && bytes[to - 1] == '\r' ? to - 1 : to;
        int records = 0;
        int end = from;
        long afterBreak = FIRST;
        long quoted = 0;
        int afterQuote = from;
        for (int at = from; at < stop; at += Long.BYTES) {
            long word = stop - at >= Long.BYTES ? (long) WORDS.get(bytes, at) : padded(bytes, at, stop);
            long breaks = matches(word, '\n') | matches(word, '\r');
            long lineStarts = breaks << 8 | afterBreak;
            long ends = breaks & ~lineStarts;
            afterBreak = breaks >>> 56;
            long quotes = matches(word, '"');
            if ((quotes | quoted) != 0) {
                long fieldStarts = lineStarts
                        | matches(word, delimiter & 0xFF) << 8
                        | (at == afterQuote || bytes[at - 1] == delimiter ? FIRST : 0);
                quotes = withoutStrays(quotes, quoted, fieldStarts);
                long inside = inside(quotes, quoted);
                ends &= ~inside;
                quoted = (inside >> 63) & MARKS;
                afterQuote = quotes < 0 ? at + Long.BYTES : afterQuote;
            }
            int found = Long.bitCount(ends);
            if (found >= limit - records) {
                return new Span(pastBreak(bytes, at + position(ends, limit - records), to), limit, false);
            }
            records += found;
            // Arithmetic, because a branch on whether a word holds a line break cannot be predicted.
            end = Math.max(end, (at + Long.BYTES - (Long.numberOfLeadingZeros(ends) >>> 3)) & (-found >> 31));
        }
        if (endOfInput) {
            boolean unterminated = to > from && (quoted != 0 || (bytes[to - 1] != '\n' && bytes[to - 1] != '\r'));
            return new Span(to, unterminated ? records + 1 : records, quoted != 0);
        }
        return new Span(records == 0 ? from : pastBreak(bytes, end - 1, to), records, false);
    }

    /** Drops the quotes that stand inside an unquoted field. A quote right after a closing one is an escaped quote. */
    private static long withoutStrays(long candidates, long quoted, long fieldStarts) {
        long quotes = candidates;
        while (true) {
            long strays = quotes & inside(quotes, quoted) & ~(fieldStarts | quotes << 8);
            if (strays == 0) {
                return quotes;
            }
            quotes ^= Long.lowestOneBit(strays);
        }
    }

    /** Marks the bytes after which a quote is open. The product holds a running count of quotes in each byte. */
    private static long inside(long quotes, long quoted) {
        return ((((quotes >>> 7) * ONES) << 7) & MARKS) ^ quoted;
    }

    private static long matches(long word, int wanted) {
        long differences = word ^ (wanted * ONES);
        return ~(((differences & ~MARKS) + ~MARKS) | differences) & MARKS;
    }

    /** The byte that holds a mask's nth mark, counting marks from 1. */
    private static int position(long mask, int nth) {
        long rest = mask;
        for (int passed = 1; passed < nth; passed++) {
            rest &= rest - 1;
        }
        return Long.numberOfTrailingZeros(rest) >>> 3;
    }

    private static int pastBreak(byte[] bytes, int lineBreak, int to) {
        boolean pair = bytes[lineBreak] == '\r' && lineBreak + 1 < to && bytes[lineBreak + 1] == '\n';
        return lineBreak + (pair ? 2 : 1);
    }

    private static long padded(byte[] bytes, int from, int to) {
        long word = 0;
        for (int at = to - 1; at >= from; at--) {
            word = word << 8 | (bytes[at] & 0xFF);
        }
        return word;
    }
}
