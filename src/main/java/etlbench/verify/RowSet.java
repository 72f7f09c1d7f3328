package etlbench.verify;

import static java.util.stream.Collectors.toMap;

import etlbench.postgres.Lazy;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** Some rows of one table, known by where they are stored. That holds within a snapshot, or while nobody changes them. */
public final class RowSet {
    /** The setting under which the rows are fetched by position, however many they are. */
    public static final String BY_POSITION = "SET LOCAL enable_seqscan = off";

    private static final int ROWS_PER_STATEMENT = 100_000;

    private final Map<Long, LongStream.Builder> added = new HashMap<>();
    private final Supplier<Map<Long, long[]>> positions = new Lazy<>(() -> added.entrySet().stream()
            .collect(toMap(
                    Map.Entry::getKey, heap -> heap.getValue().build().sorted().toArray())));
    private long count;
    private long sum;

    void add(Difference.RowAddress row) {
        added.computeIfAbsent(row.heap(), heap -> LongStream.builder()).add(row.position());
        count++;
        sum += row.hash();
    }

    public Digest digest() {
        return Digest.of(count, sum);
    }

    /** Narrows the table's rows to these, a statement's worth at a time. */
    public void forEachBatch(HashedRows table, Consumer<HashedRows> work) {
        positions.get().forEach((heap, all) -> {
            for (int start = 0; start < all.length; start += ROWS_PER_STATEMENT) {
                StringJoiner list = new StringJoiner(",", "'{", "}'::tid[]");
                for (int index = start; index < Math.min(all.length, start + ROWS_PER_STATEMENT); index++) {
                    list.add("\"(" + (all[index] >> 16) + "," + (all[index] & 0xffff) + ")\"");
                }
                work.accept(table.and("tableoid = " + heap + " AND ctid = ANY (" + list + ")"));
            }
        });
    }
}
