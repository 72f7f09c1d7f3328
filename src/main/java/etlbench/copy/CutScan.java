package etlbench.copy;

import etlbench.postgres.Session;
import etlbench.postgres.Table;
import etlbench.sink.Piece;
import etlbench.sink.Sink;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A heap read in one scan and cut into pieces on the way. Before PostgreSQL 14 a range of pages costs a scan of them
 * all, which would make page ranges quadratic.
 *
 * @param skip the rows that earlier attempts sent
 */
record CutScan(Route route, Table.Heap heap, long skip, long pieceBytes) implements Range {
    static String origin(Table.Heap heap) {
        return "rows of " + heap.oid() + " in file " + heap.fileNode();
    }

    static List<Range> remaining(Route route, Table.Heap heap, List<Piece> finished, long pieceBytes) {
        Piece last = finished.isEmpty() ? new Piece(origin(heap), "", "0") : finished.get(finished.size() - 1);
        return last.isLast() ? List.of() : List.of(new CutScan(route, heap, Long.parseLong(last.end()), pieceBytes));
    }

    @Override
    public long bytes() {
        return heap.bytes();
    }

    @Override
    public boolean failsCleanly() {
        return false;
    }

    @Override
    public long send(Session source, Sink sink) {
        CopyReader reader = CopyReader.of(source, route.destination(), route.from(heap) + " OFFSET " + skip);
        AtomicLong position = new AtomicLong(skip);
        while (!reader.isExhausted()) {
            String start = position.toString();
            sink.commit(
                    route.destination(),
                    writer -> {
                        reader.transfer(writer, pieceBytes);
                        position.addAndGet(writer.rows());
                    },
                    () -> new Piece(origin(heap), start, reader.isExhausted() ? Piece.END : position.toString()));
        }
        return 0;
    }

    @Override
    public Piece whole() {
        return new Piece(origin(heap), Long.toString(skip), Piece.END);
    }

    @Override
    public Optional<Range> after(Piece first) {
        return remaining(route, heap, List.of(first), pieceBytes).stream().findFirst();
    }
}
