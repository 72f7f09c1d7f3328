package etlbench.sync;

import static etlbench.postgres.Sql.identifier;

import etlbench.postgres.Crew;
import etlbench.postgres.DatabaseFailure;
import etlbench.postgres.LockWaits;
import etlbench.postgres.Session;
import etlbench.postgres.Side;
import etlbench.postgres.Sql;
import etlbench.postgres.Table;
import etlbench.postgres.Threads;
import etlbench.progress.Progress;
import etlbench.progress.Units;
import etlbench.verify.Buckets;
import etlbench.verify.Comparison;
import etlbench.verify.Difference;
import etlbench.verify.Digest;
import etlbench.verify.Keys;
import etlbench.verify.RowHash;
import etlbench.verify.TablePair;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Finds what must change in tables. It only reads, with all workers, and hashes each side of a table once. */
public record ChangeFinder(Crew crew, Supplier<RowHash> hash, Progress progress) {
    private static final Set<String> INTEGERS = Set.of("smallint", "integer", "bigint");
    // For a table that has not been analyzed.
    private static final int ROWS_PER_PAGE = 50;

    /** A change for each comparison, in the same order. It is empty where the tables are equal. */
    public List<TableChange> find(List<Comparison> comparisons) {
        if (comparisons.isEmpty()) {
            return List.of();
        }
        List<Difference> differences = differences(comparisons);
        List<Consumer<Crew.Member>> scans = new ArrayList<>();
        for (Difference difference : differences) {
            TablePair pair = difference.comparison().pair();
            scans.add(member -> DatabaseFailure.during(
                    "Reading " + pair.source().name(),
                    () -> member.read(pair.source(), source -> difference.read(Side.SOURCE, source))));
            scans.add(member -> readTarget(difference, member.target()));
        }
        AtomicInteger done = new AtomicInteger();
        crew.each(scans, (member, scan) -> {
            progress.status("Comparing: " + done.get() + " of " + Units.count(scans.size(), "digest"));
            scan.accept(member);
            done.incrementAndGet();
        });

        TableChange[] changes = new TableChange[differences.size()];
        crew.each(IntStream.range(0, changes.length).boxed().toList(), (member, index) -> {
            Difference difference = differences.get(index);
            changes[index] = DatabaseFailure.during(
                    "Comparing " + difference.comparison().pair().targetName(), () -> change(difference, member));
        });
        return List.of(changes);
    }

    /** For a table that only this session can see yet: all of its rows go, and all of the source's come. */
    public TableChange whole(Comparison comparison, Session target) {
        return new TableChange(
                comparison,
                comparison.source().digest(crew.holder()),
                comparison.digestOfTarget(target),
                Optional.empty());
    }

    private static void readTarget(Difference difference, Session target) {
        try {
            // We may hold a lock for which someone waits, and this read would then wait for them in turn.
            target.reading(LockWaits.LIMIT, () -> difference.read(Side.TARGET, target));
        } catch (DatabaseFailure e) {
            // A value that the source's type cannot hold leaves the side unread, and the whole table is replaced.
            if (difference.comparison().changedTypes().isEmpty() || !e.isAboutRows()) {
                throw e.during("Reading " + difference.comparison().pair().targetName());
            }
        }
    }

    private TableChange change(Difference difference, Crew.Member member) {
        Comparison comparison = difference.comparison();
        TablePair pair = comparison.pair();
        Session target = member.target();
        Digest wanted = difference.digest(Side.SOURCE).orElseThrow();
        Optional<Digest> read = difference.digest(Side.TARGET);
        Digest found = read.orElseGet(() -> target.reading(LockWaits.LIMIT, () -> comparison.digestOfTarget(target)));
        if (wanted.equals(found) || read.isEmpty() || wanted.rows() == 0 || found.rows() == 0) {
            return new TableChange(comparison, wanted, found, Optional.empty());
        }
        progress.status("Finding the rows that differ: " + pair.targetName());
        Difference.Unmatched rows = member.read(
                pair.source(), source -> target.reading(LockWaits.LIMIT, () -> difference.unmatched(source, target)));
        return new TableChange(comparison, wanted, found, Optional.of(rows));
    }

    private List<Difference> differences(List<Comparison> comparisons) {
        Session source = crew.holder();
        Session target = crew.target();
        List<Table> originals = comparisons.stream()
                .map(comparison -> comparison.pair().source())
                .toList();
        Map<Long, Long> estimates = new HashMap<>();
        source.soon(
                "SELECT oid, reltuples::int8 FROM pg_class WHERE reltuples > 0 AND oid = ANY ("
                        + Sql.oids(originals.stream().map(Table::oid).toList()) + ")",
                row -> estimates.put(row.getLong(1), row.getLong(2)));
        Threads.Both<Keys, Keys> keys = Threads.results(
                () -> new Keys(source, originals),
                () -> new Keys(
                        target,
                        comparisons.stream()
                                .map(comparison -> comparison.pair().copy())
                                .toList()));
        List<Difference> differences = new ArrayList<>();
        for (Comparison comparison : comparisons) {
            TablePair pair = comparison.pair();
            long pages =
                    pair.source().heaps().stream().mapToLong(Table.Heap::pages).sum();
            // Statistics may date from when the table was much smaller.
            long rows = Math.max(pages, estimates.getOrDefault(pair.source().oid(), pages * ROWS_PER_PAGE));
            int count = Buckets.countFor(rows, pair.source().bytes());
            List<String> key = keys.first().of(pair.source(), pair);
            boolean onBothSides = key.equals(keys.second().of(pair.copy(), pair));
            differences.add(new Difference(
                    comparison,
                    ranges(pair, onBothSides ? key : List.of(), count).orElseGet(() -> hashes(pair, key, count))));
        }
        return differences;
    }

    private Buckets hashes(TablePair pair, List<String> key, int count) {
        List<RowHash.Value> values = key.stream()
                .map(name -> new RowHash.Value(
                        identifier(name),
                        pair.source().column(name).orElseThrow().baseType()))
                .toList();
        return new Buckets.ByHash(
                count, key.isEmpty() ? Optional.empty() : Optional.of(hash.get().of(values)));
    }

    /** Empty unless the table is large, and its key starts with an integer that has enough different values. */
    private Optional<Buckets> ranges(TablePair pair, List<String> key, int count) {
        if (count == Buckets.FEWEST
                || key.isEmpty()
                || !INTEGERS.contains(
                        pair.source().column(key.get(0)).orElseThrow().baseType())) {
            return Optional.empty();
        }
        String extremes =
                "SELECT value FROM (SELECT min(%1$s), max(%1$s) FROM %2$s) found, unnest(ARRAY[min, max]) value"
                        + " WHERE value IS NOT NULL";
        String column = identifier(key.get(0));
        List<Long> values = new ArrayList<>(
                crew.holder().list(extremes.formatted(column, pair.source().from()), row -> row.getLong(1)));
        values.addAll(crew.target()
                .soon("", extremes.formatted(column, pair.copy().from()), row -> row.getLong(1))
                .get());
        if (values.isEmpty()) {
            return Optional.empty();
        }
        Buckets ranges = Buckets.ByRange.over(key.get(0), Collections.min(values), Collections.max(values), count);
        return ranges.count() < count / 4 ? Optional.empty() : Optional.of(ranges);
    }
}
