package etlbench.copy;

import static java.util.Objects.requireNonNullElse;

import etlbench.postgres.Session;
import etlbench.postgres.Table;
import etlbench.sink.Piece;
import etlbench.sink.Sink;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The rows in a run of pages. It needs no key, and costs only its own pages from PostgreSQL 14 on.
 *
 * @param end the first page after it, or {@link #OPEN} to take in whatever the table has grown by
 */
record PageRange(Route route, Table.Heap heap, long start, long end, RangeReader reader) implements Range {
    static final long OPEN = Long.MAX_VALUE;

    /** Page numbers mean something only within one file of one relation. */
    static String origin(Table.Heap heap) {
        return "pages of " + heap.oid() + " in file " + heap.fileNode();
    }

    /** Ranges of about {@code rangeBytes}, TOAST included, that cover whatever the finished pieces do not. */
    static List<Range> remaining(
            Route route, Table.Heap heap, List<Piece> finished, long rangeBytes, RangeReader reader) {
        long step = Math.max(1, (long) Math.ceil((double) heap.pages() * rangeBytes / Math.max(1, heap.bytes())));
        TreeMap<Long, Long> done = new TreeMap<>();
        for (Piece piece : finished) {
            done.put(Long.parseLong(piece.start()), piece.isLast() ? OPEN : Long.parseLong(piece.end()));
        }
        List<Range> ranges = new ArrayList<>();
        long start = 0;
        while (start != OPEN) {
            Long end = done.get(start);
            if (end == null) {
                long nextDone = requireNonNullElse(done.higherKey(start), OPEN);
                end = Math.min(nextDone, start + step >= heap.pages() ? OPEN : start + step);
                ranges.add(new PageRange(route, heap, start, end, reader));
            }
            start = end;
        }
        return ranges;
    }

    @Override
    public long bytes() {
        long pages = Math.max(0, Math.min(end, heap.pages()) - start);
        return (long) ((double) heap.bytes() * pages / Math.max(1, heap.pages()));
    }

    @Override
    public long send(Session source, Sink sink) {
        AtomicLong decoded = new AtomicLong();
        sink.commit(route.destination(), writer -> decoded.set(reader.read(source, this, writer)), this::whole);
        return decoded.get();
    }

    @Override
    public Piece whole() {
        return new Piece(origin(heap), Long.toString(start), end == OPEN ? Piece.END : Long.toString(end));
    }

    @Override
    public Optional<Range> after(Piece first) {
        return Optional.empty();
    }

    boolean isWholeTable() {
        return start == 0 && end == OPEN && !route.source().partitioned();
    }

    /** The rows as the server reads them. */
    CopyReader query(Session source) {
        if (isWholeTable() && route.pair().condition().isEmpty()) {
            return CopyReader.of(source, route.destination(), route.source());
        }
        return CopyReader.of(
                source,
                route.destination(),
                route.from(heap) + " AND ctid >= " + position(start)
                        + (end == OPEN ? "" : " AND ctid < " + position(end)));
    }

    /** The place before a page's first row, as SQL. */
    static String position(long page) {
        return "'(" + page + ",0)'::tid";
    }
}
