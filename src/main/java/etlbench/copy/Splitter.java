package etlbench.copy;

import static java.util.Objects.requireNonNullElse;

import etlbench.postgres.Session;
import etlbench.postgres.Table;
import etlbench.sink.Piece;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Decides how a table is cut up, and what is left of it after the pieces that a ledger holds. */
record Splitter(Session source, long rangeBytes, boolean preferKeys, RangeReader reader) {
    /** The statement after which a range's query reads only its own rows, on one process and in a stable order. */
    static final String PLANNER_SETTINGS =
            "SET LOCAL enable_seqscan = off; SET LOCAL max_parallel_workers_per_gather = 0";

    private static final int FIRST_VERSION_WITH_PAGE_SCANS = 14;
    private static final long SMALLEST_RANGE = 1 << 20;
    private static final long LARGEST_RANGE = 32 << 20;

    /** Small enough that a kill loses little and workers end together; large enough that commits cost nothing. */
    static long rangeBytesFor(long totalBytes, int jobs) {
        return Math.max(SMALLEST_RANGE, Math.min(LARGEST_RANGE, totalBytes / (8L * Math.max(2, jobs))));
    }

    /** Whether building an index afterwards is quicker than keeping it up. */
    boolean isLarge(Table table) {
        return table.bytes() > Math.min(rangeBytes, SMALLEST_RANGE);
    }

    /** Empty when a finished piece counts in something that is gone, such as the pages of a table since rewritten. */
    Optional<List<Range>> remaining(Route route, List<Piece> finished) {
        Map<String, List<Piece>> byOrigin = new HashMap<>();
        for (Piece piece : finished) {
            byOrigin.computeIfAbsent(piece.origin(), origin -> new ArrayList<>())
                    .add(piece);
        }
        Function<String, List<Piece>> take = origin -> requireNonNullElse(byOrigin.remove(origin), List.of());
        RangeReader able = reader.forRoute(route);
        List<Range> ranges = new ArrayList<>();
        for (Table.Heap heap : route.source().heaps()) {
            String key = preferKeys ? KeyWalk.usableKey(source, heap).orElse(null) : null;
            if (key != null) {
                ranges.addAll(KeyWalk.remaining(route, heap, key, take.apply(KeyWalk.origin(heap, key)), rangeBytes));
            } else if (source.version() >= FIRST_VERSION_WITH_PAGE_SCANS) {
                ranges.addAll(PageRange.remaining(route, heap, take.apply(PageRange.origin(heap)), rangeBytes, able));
            } else {
                ranges.addAll(CutScan.remaining(route, heap, take.apply(CutScan.origin(heap)), rangeBytes));
            }
        }
        return byOrigin.isEmpty() ? Optional.of(ranges) : Optional.empty();
    }
}
