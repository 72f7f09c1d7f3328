package etlbench.verify;

import etlbench.postgres.Session;
import etlbench.postgres.Side;
import etlbench.postgres.Threads;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows in which two tables differ. One scan of each side gives a digest for each bucket of rows. Only the
 * buckets that differ are then compared row by row, by merging two sorted streams of hashes.
 */
public final class Difference {
    // The server takes every row for a group of its own, and would sort them all.
    private static final String GROUPING = ";SET LOCAL enable_sort = off";

    /** Hears of each row that the other side has no match for. */
    public interface Visitor {
        /** @param repeated whether the other side has an equal row, but fewer times */
        void visit(Side side, RowAddress row, boolean repeated);
    }

    /**
     * A row where it is stored.
     *
     * @param position its page, shifted left by 16 bits, and its number there
     */
    public record RowAddress(long hash, long heap, long position) {
        // The count of fields, and then the length and the value of an int8, an oid and a tid.
        private static final int BYTES = 2 + 12 + 8 + 10;

        private static @Nullable RowAddress next(Supplier<byte @Nullable []> messages) {
            byte[] message = messages.get();
            while (message != null && message.length < BYTES) {
                message = messages.get();
            }
            if (message == null) {
                return null;
            }
            int end = message.length;
            return new RowAddress(
                    number(message, end - 26, 8), number(message, end - 14, 4), number(message, end - 6, 6));
        }

        private static long number(byte[] bytes, int start, int count) {
            long number = 0;
            for (int index = start; index < start + count; index++) {
                number = number << 8 | (bytes[index] & 0xff);
            }
            return number;
        }
    }

    private final Comparison comparison;
    private final Buckets buckets;
    // The source's sum less the target's, with the count of rows mixed in.
    private final long[] balances;
    private final Map<Side, Digest> digests = new EnumMap<>(Side.class);

    /** It knows nothing until both sides have been {@link #read}. */
    public Difference(Comparison comparison, Buckets buckets) {
        this.comparison = comparison;
        this.buckets = buckets;
        this.balances = new long[buckets.count()];
    }

    /**
     * Reads both sides now, with no key.
     *
     * @param rows the larger side's count, which sizes the buckets
     */
    public static Difference between(Comparison comparison, Session source, Session target, long rows) {
        Difference difference = new Difference(
                comparison,
                new Buckets.ByHash(
                        Buckets.countFor(rows, comparison.pair().source().bytes()), Optional.empty()));
        Threads.both(() -> difference.read(Side.SOURCE, source), () -> difference.read(Side.TARGET, target));
        return difference;
    }

    public Comparison comparison() {
        return comparison;
    }

    /** Hashes every row of one side. Both sides may be read at once. */
    public Digest read(Side side, Session session) {
        HashedRows rows = side == Side.SOURCE ? comparison.source() : comparison.target();
        long[] sums = new long[balances.length];
        Digest digest =
                session.reading(rows.settings() + GROUPING, () -> addUp(session.lines(buckets.digests(rows)), sums));
        synchronized (this) {
            for (int bucket = 0; bucket < sums.length; bucket++) {
                balances[bucket] += side == Side.SOURCE ? sums[bucket] : -sums[bucket];
            }
            digests.put(side, digest);
        }
        return digest;
    }

    private static Digest addUp(Supplier<@Nullable String> lines, long[] sums) {
        long rows = 0;
        long total = 0;
        for (String line = lines.get(); line != null; line = lines.get()) {
            int firstTab = line.indexOf('\t');
            int secondTab = line.indexOf('\t', firstTab + 1);
            long bucket = lowBits(line, 0, firstTab);
            long count = lowBits(line, firstTab + 1, secondTab);
            long sum = lowBits(line, secondTab + 1, line.length());
            sums[(int) Math.max(0, Math.min(sums.length - 1, bucket))] += sum + count;
            rows += count;
            total += sum;
        }
        return Digest.of(rows, total);
    }

    /** The low 64 bits of a decimal integer of any size. */
    private static long lowBits(String text, int start, int end) {
        boolean negative = text.charAt(start) == '-';
        long value = 0;
        for (int index = negative ? start + 1 : start; index < end; index++) {
            value = value * 10 + (text.charAt(index) - '0');
        }
        return negative ? -value : value;
    }

    /** Empty if that side has not been read. */
    public synchronized Optional<Digest> digest(Side side) {
        return Optional.ofNullable(digests.get(side));
    }

    /** Visits the rows that have no match, within the first so many buckets that differ. */
    public void visit(Session source, Session target, int bucketLimit, Visitor visitor) {
        BitSet chosen = new BitSet();
        IntStream.range(0, balances.length)
                .filter(bucket -> balances[bucket] != 0)
                .limit(bucketLimit)
                .forEach(chosen::set);
        Function<HashedRows, String> query = rows -> buckets.rowsIn(rows, chosen) + " ORDER BY 1";
        HashedRows original = comparison.source();
        HashedRows copy = comparison.target();
        original.reading(
                source,
                () -> copy.reading(target, () -> {
                    try {
                        // Starting a COPY waits for its first row, and the two servers should work at the same time.
                        Threads.Both<Supplier<byte @Nullable []>, Supplier<byte @Nullable []>> streams =
                                Threads.results(
                                        () -> source.messages(query.apply(original)),
                                        () -> target.messages(query.apply(copy)));
                        merge(streams.first(), streams.second(), visitor);
                    } catch (RuntimeException e) {
                        // A session cannot be used again in the middle of a COPY.
                        source.abort();
                        target.abort();
                        throw e;
                    }
                    return true;
                }));
    }

    private static void merge(
            Supplier<byte @Nullable []> sourceRows, Supplier<byte @Nullable []> targetRows, Visitor visitor) {
        RowAddress original = RowAddress.next(sourceRows);
        RowAddress copy = RowAddress.next(targetRows);
        RowAddress matched = null;
        while (original != null || copy != null) {
            if (original != null && (copy == null || original.hash() < copy.hash())) {
                visitor.visit(Side.SOURCE, original, matched != null && matched.hash() == original.hash());
                original = RowAddress.next(sourceRows);
            } else if (copy != null && (original == null || copy.hash() < original.hash())) {
                visitor.visit(Side.TARGET, copy, matched != null && matched.hash() == copy.hash());
                copy = RowAddress.next(targetRows);
            } else {
                matched = original;
                original = RowAddress.next(sourceRows);
                copy = RowAddress.next(targetRows);
            }
        }
    }

    /** The rows that only the source has, and those that only the target has. */
    public record Unmatched(RowSet inSource, RowSet inTarget) {
        // Above this share of a table's rows, sending them all is quicker than picking them out.
        private static final double MOST_WORTH_PICKING = 0.4;

        public boolean areMuchOf(long rows) {
            return inSource.digest().rows() + inTarget.digest().rows() > MOST_WORTH_PICKING * rows;
        }
    }

    public Unmatched unmatched(Session source, Session target) {
        Unmatched rows = new Unmatched(new RowSet(), new RowSet());
        visit(
                source,
                target,
                Integer.MAX_VALUE,
                (side, row, repeated) -> (side == Side.SOURCE ? rows.inSource() : rows.inTarget()).add(row));
        return rows;
    }
}
