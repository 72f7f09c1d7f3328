package etlbench.copy;

import static etlbench.postgres.Sql.identifier;
import static etlbench.postgres.Sql.literal;

import etlbench.postgres.Session;
import etlbench.postgres.Table;
import etlbench.sink.Piece;
import etlbench.sink.Sink;
import java.util.List;
import java.util.Optional;

/**
 * A heap read in the order of a unique key, a chunk at a time.
 *
 * @param after the last key that was sent as an SQL literal, or {@link #BEGINNING}
 */
record KeyWalk(Route route, Table.Heap heap, String key, String after, long pieceBytes) implements Range {
    private static final String BEGINNING = "";

    // No range matches NULL, and a key that repeats would be passed over at a boundary. The index must be one that
    // the comparison can use, or each chunk would scan the table. With several columns it narrows only by the first.
    private static final String USABLE_KEY = """
            SELECT a.attname FROM pg_index i
            JOIN pg_attribute a ON a.attrelid = i.indrelid AND a.attnum = i.indkey[0]
            JOIN pg_opclass o ON o.oid = i.indclass[0]
            WHERE i.indrelid = ?::oid AND i.indisunique AND i.indisvalid AND i.indnkeyatts = 1 AND i.indpred IS NULL
              AND a.attnotnull AND o.opcdefault AND o.opcnamespace = 'pg_catalog'::regnamespace
              AND i.indcollation[0] = a.attcollation
              AND NOT EXISTS (SELECT FROM pg_constraint WHERE conrelid = i.indrelid AND contype = 'n' AND NOT convalidated)
            ORDER BY i.indisprimary DESC, i.indexrelid""";

    static Optional<String> usableKey(Session source, Table.Heap heap) {
        return source.first(USABLE_KEY, row -> row.getString(1), heap.oid());
    }

    static String origin(Table.Heap heap, String key) {
        return "key " + identifier(key) + " of " + heap.oid();
    }

    static List<Range> remaining(Route route, Table.Heap heap, String key, List<Piece> finished, long pieceBytes) {
        if (finished.isEmpty()) {
            return List.of(new KeyWalk(route, heap, key, BEGINNING, pieceBytes));
        }
        Piece last = finished.get(finished.size() - 1);
        return last.isLast() ? List.of() : List.of(new KeyWalk(route, heap, key, last.end(), pieceBytes));
    }

    @Override
    public long bytes() {
        return heap.bytes();
    }

    @Override
    public long send(Session source, Sink sink) {
        String column = identifier(key);
        long chunkRows = chunkRows(source);
        String start = after;
        Piece piece;
        do {
            String rest = route.from(heap) + (start.equals(BEGINNING) ? "" : " AND " + column + " > " + start);
            Optional<String> last = source.first(
                    "SELECT " + column + " FROM " + rest + " ORDER BY 1 OFFSET " + (chunkRows - 1) + " LIMIT 1",
                    row -> literal(row.getString(1)));
            Piece chunk = new Piece(origin(heap, key), start, last.orElse(Piece.END));
            String from = chunk.isLast() ? rest : rest + " AND " + column + " <= " + chunk.end();
            sink.commit(
                    route.destination(), CopyReader.of(source, route.destination(), from)::transferAll, () -> chunk);
            piece = chunk;
            start = chunk.end();
        } while (!piece.isLast());
        return 0;
    }

    @Override
    public Piece whole() {
        return new Piece(origin(heap, key), after, Piece.END);
    }

    @Override
    public Optional<Range> after(Piece first) {
        return remaining(route, heap, key, List.of(first), pieceBytes).stream().findFirst();
    }

    /** From the rows on the first pages, since statistics may be absent or stale. It only sizes the chunks. */
    private long chunkRows(Session source) {
        long pages = source.number("SELECT coalesce(max((ctid::text::point)[0]), 0) + 1 FROM (SELECT ctid FROM ONLY "
                + heap.name().sql() + " LIMIT 1000) sample");
        double rows = 1000.0 * heap.pages() / pages;
        return Math.max(1, (long) (rows * pieceBytes / Math.max(1, heap.bytes())));
    }
}
