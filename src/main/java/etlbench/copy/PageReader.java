package etlbench.copy;

import static etlbench.postgres.Sql.identifiers;

import etlbench.copy.pages.PageDecoder;
import etlbench.copy.pages.RawPages;
import etlbench.failure.Failure;
import etlbench.postgres.Session;
import etlbench.postgres.Table;
import etlbench.sink.CopyFormat;
import etlbench.sink.CopyWriter;
import etlbench.sink.RowReceiver;
import java.util.BitSet;
import java.util.Optional;
import java.util.StringJoiner;

/** Decodes heap pages in the client, which spares the source most of its work. What it cannot be sure of goes through SQL. */
record PageReader(RawPages pages) implements RangeReader {
    @Override
    public Optional<String> obstacle(Route route) {
        if (route.pair().condition().isPresent()) {
            return Optional.of("only the source can apply --where");
        }
        if (route.destination().format() != CopyFormat.BINARY) {
            return Optional.of("the rows travel as text");
        }
        for (Table.Heap heap : route.source().heaps()) {
            Optional<String> obstacle = pages.obstacle(heap, route.columns());
            if (obstacle.isPresent()) {
                return obstacle;
            }
        }
        return Optional.empty();
    }

    @Override
    public RangeReader forRoute(Route route) {
        return obstacle(route).isPresent() ? SQL : new PageReader(pages.only(route.source()));
    }

    @Override
    public long read(Session source, PageRange range, CopyWriter writer) {
        Route route = range.route();
        // The heap was measured after the snapshot was taken, so later pages hold none of its rows.
        long end = Math.min(range.end(), range.heap().pages());
        Assembler assembler = new Assembler(pages.decoder(range.heap(), route.columns()), writer, range.start());
        CopyReader.ofQuery(source, pages.fetching(range.heap(), range.start(), end), CopyFormat.BINARY)
                .transferAll(assembler);
        if (assembler.next < end) {
            throw Failure.failed(
                    "The source sent fewer pages of " + range.heap().name() + " than were asked for.");
        }
        long decoded = writer.rows();
        if (!assembler.refused.isEmpty()) {
            CopyReader.ofQuery(source, refusedRows(range, assembler.refused), CopyFormat.BINARY)
                    .transferAll(writer);
        }
        return decoded;
    }

    /** One scan of a range of pages for each run of them. */
    private static String refusedRows(PageRange range, BitSet refused) {
        StringJoiner runs = new StringJoiner(",");
        for (int start = refused.nextSetBit(0); start >= 0; start = refused.nextSetBit(refused.nextClearBit(start))) {
            runs.add("(" + PageRange.position(range.start() + start) + ","
                    + PageRange.position(range.start() + refused.nextClearBit(start)) + ")");
        }

        return "SELECT found.* FROM (VALUES " + runs + ") run(first, after), LATERAL (SELECT "
                + identifiers(range.route().destination().columns()) + " FROM ONLY "
                + range.heap().name().sql()
                + " heap WHERE heap.ctid >= run.first AND heap.ctid < run.after OFFSET 0) found";
    }

    /** Puts each page together from the parts in which it arrives, and has it decoded. */
    private static final class Assembler implements RowReceiver {
        // The count of a row's fields, and the length of its only one.
        private static final int ROW_HEADER_BYTES = 6;

        private final PageDecoder decoder;
        private final CopyWriter writer;
        private final long start;
        private final byte[] page = new byte[PageDecoder.PAGE_BYTES];
        private final BitSet refused = new BitSet();
        private long next;
        private int filled;

        Assembler(PageDecoder decoder, CopyWriter writer, long start) {
            this.decoder = decoder;
            this.writer = writer;
            this.start = start;
            this.next = start;
        }

        @Override
        public void row(byte[] bytes, int offset, int count) {
            filled = -ROW_HEADER_BYTES;
            more(bytes, offset, count);
        }

        @Override
        public void more(byte[] bytes, int offset, int count) {
            int header = Math.min(count, Math.max(0, -filled));
            if (count > header) {
                System.arraycopy(bytes, offset + header, page, filled + header, count - header);
            }
            filled += count;
            if (filled == page.length) {
                refused.set((int) (next++ - start), !decoder.decode(page, writer));
            }
        }
    }
}
