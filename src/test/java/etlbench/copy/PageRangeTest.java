package etlbench.copy;

import static org.assertj.core.api.Assertions.assertThat;

import etlbench.postgres.Table;
import etlbench.postgres.TableName;
import etlbench.sink.Piece;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class PageRangeTest {
    @Property(seed = "1")
    void whateverWasFinishedEveryPageIsInExactlyOneRange(
            @ForAll @IntRange(max = 300) int pages,
            @ForAll @IntRange(max = 300) int pagesLater,
            @ForAll @IntRange(min = 1, max = 50) int step,
            @ForAll @IntRange(min = 1, max = 50) int stepLater,
            @ForAll long seed) {
        Random random = new Random(seed);
        List<PageRange> ranges = new ArrayList<>(remaining(pages, step, List.of()));
        ranges.removeIf(range -> random.nextBoolean());
        List<Piece> finished = ranges.stream()
                .map(range -> new Piece(
                        "",
                        Long.toString(range.start()),
                        range.end() == PageRange.OPEN ? Piece.END : Long.toString(range.end())))
                .toList();
        ranges.addAll(remaining(pagesLater, stepLater, finished));
        for (long page = 0; page < 400; page++) {
            long wanted = page;
            assertThat(ranges)
                    .filteredOn(range -> range.start() <= wanted && wanted < range.end())
                    .hasSize(1);
        }
    }

    private static List<PageRange> remaining(int pages, int step, List<Piece> finished) {
        Table.Heap heap = new Table.Heap(1, new TableName("s", "t"), 1, pages, pages * 8192L);
        return PageRange.remaining(null, heap, finished, step * 8192L, RangeReader.SQL).stream()
                .map(PageRange.class::cast)
                .toList();
    }
}
