package etlbench.verify;

import etlbench.postgres.Session;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows in which two tables differ, with no key. Rows fall into buckets by their hash; the buckets whose digests
 * differ are then compared hash by hash. Both steps merge two sorted streams, so only the answer is held in memory.
 */
public final class Difference {
    private static final int ROWS_PER_BUCKET = 8;
    private static final int FEWEST_BUCKETS = 1 << 8;
    private static final int MOST_BUCKETS = 1 << 18;

    /** Hears of a hash that so many rows have on each side. */
    public interface Visitor {
        void visit(long hash, long sourceRows, long targetRows);
    }

    private record Group(long key, long rows, String sum) {
        static @Nullable Group next(Supplier<@Nullable String> lines) {
            String line = lines.get();
            if (line == null) {
                return null;
            }
            String[] fields = line.split("\t");
            return new Group(Long.parseLong(fields[0]), Long.parseLong(fields[1]), fields[2]);
        }
    }

    private final Comparison comparison;
    private final Session source;
    private final Session target;
    private final int buckets;
    private final BitSet differing = new BitSet();

    /** @param rows the larger side's count, which sizes the buckets */
    public Difference(Comparison comparison, Session source, Session target, long rows) {
        this.comparison = comparison;
        this.source = source;
        this.target = target;
        this.buckets =
                (int) Math.min(MOST_BUCKETS, Math.max(FEWEST_BUCKETS, 2 * Long.highestOneBit(rows / ROWS_PER_BUCKET)));
        merge(
                comparison.source(),
                comparison.target(),
                buckets - 1L,
                (bucket, sourceRows, targetRows) -> differing.set((int) bucket));
    }

    /** How many rows must differ, on both sides together, to spoil this many buckets. Infinite once all are spoilt. */
    public double estimatedRows() {
        return -buckets * Math.log1p(-(double) differing.cardinality() / buckets);
    }

    /** Visits each hash that the two sides hold a different number of times, within the first so many spoilt buckets. */
    public void visit(int bucketLimit, Visitor visitor) {
        BitSet chosen = new BitSet();
        differing.stream().limit(bucketLimit).forEach(chosen::set);
        String bits = "'\\x" + HexFormat.of().formatHex(Arrays.copyOf(chosen.toByteArray(), buckets / Byte.SIZE))
                + "'::bytea";
        UnaryOperator<HashedRows> narrow =
                rows -> rows.and("get_bit(" + bits + ", (" + rows.hash() + " & " + (buckets - 1) + ")::int) = 1");
        merge(narrow.apply(comparison.source()), narrow.apply(comparison.target()), -1, visitor);
    }

    private void merge(HashedRows original, HashedRows copy, long mask, Visitor visitor) {
        original.reading(
                source,
                () -> copy.reading(target, () -> {
                    // Starting a COPY waits for its first row, and the two servers should work at the same time.
                    CompletableFuture<Supplier<@Nullable String>> starting =
                            CompletableFuture.supplyAsync(() -> target.lines(groups(copy, mask)));
                    try {
                        merge(source.lines(groups(original, mask)), starting.join(), visitor);
                    } catch (RuntimeException e) {
                        // A session cannot be used again in the middle of a COPY.
                        source.abort();
                        target.abort();
                        throw e instanceof CompletionException && e.getCause() instanceof RuntimeException cause
                                ? cause
                                : e;
                    }
                    return true;
                }));
    }

    private static String groups(HashedRows rows, long mask) {
        // OFFSET keeps the hash from being computed twice.
        return "SELECT hash & " + mask + ", count(*), sum(hash) FROM (SELECT " + rows.hash() + " AS hash FROM "
                + rows.from() + " OFFSET 0) hashes GROUP BY 1 ORDER BY 1";
    }

    private static void merge(
            Supplier<@Nullable String> sourceLines, Supplier<@Nullable String> targetLines, Visitor visitor) {
        Group original = Group.next(sourceLines);
        Group copy = Group.next(targetLines);
        while (original != null || copy != null) {
            if (original != null && (copy == null || original.key() < copy.key())) {
                visitor.visit(original.key(), original.rows(), 0);
                original = Group.next(sourceLines);
            } else if (copy != null && (original == null || copy.key() < original.key())) {
                visitor.visit(copy.key(), 0, copy.rows());
                copy = Group.next(targetLines);
            } else if (original != null && copy != null) {
                if (!original.equals(copy)) {
                    visitor.visit(original.key(), original.rows(), copy.rows());
                }
                original = Group.next(sourceLines);
                copy = Group.next(targetLines);
            }
        }
    }
}
