package etlbench.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import etlbench.format.Source;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The first records of a file as one delimiter would have them, and which of them is the header. */
final class Reading {
    private static final int SAMPLE_RECORDS = 200;
    private static final int MOST_TITLE_RECORDS = 30;
    private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);

    /** @param width how many cells it has, up to the last that holds something */
    private record Row(List<String> cells, int width, int start, int end, boolean followsGap) {}

    private final byte[] head;
    private final char delimiter;
    private final CsvOptions options;
    private final List<Row> rows = new ArrayList<>();
    private int header;
    private long known;
    private boolean inDoubt;

    Reading(
            byte[] head,
            int length,
            boolean endOfInput,
            char delimiter,
            CsvOptions options,
            Predicate<String> expected) {
        this.head = head;
        this.delimiter = delimiter;
        this.options = options;
        split(length, endOfInput);
        if (options.header() && !rows.isEmpty()) {
            findByNames(expected);
            if (known == 0) {
                findByShape();
            }
        }
    }

    private void split(int length, boolean endOfInput) {
        RecordBoundaries boundaries = new RecordBoundaries((byte) delimiter);
        int start = length >= 3 && Arrays.equals(head, 0, 3, BYTE_ORDER_MARK, 0, 3) ? 3 : 0;
        boolean gap = false;
        while (rows.size() < SAMPLE_RECORDS && start < Source.BATCH_BYTES) {
            RecordBoundaries.Span span = boundaries.scan(head, start, length, endOfInput, 1);
            if (span.records() == 0) {
                break;
            }
            List<String> cells = CsvLayout.cells(head, start, span.end(), delimiter);
            int width = cells.size();
            while (width > 0 && cells.get(width - 1).isBlank()) {
                width--;
            }
            if (width > 0) {
                rows.add(new Row(cells, width, start, span.end(), gap || head[start] == '\n' || head[start] == '\r'));
            }
            gap = width == 0;
            start = span.end();
        }
    }

    /** A row of data may happen to hold a column's name, but is not made of them. And no title looks like a record. */
    private void findByNames(Predicate<String> expected) {
        for (int index = 0; index < Math.min(rows.size(), MOST_TITLE_RECORDS); index++) {
            Row row = rows.get(index);
            long found = row.cells.stream().filter(expected).count();
            boolean belowTitle = widestAbove(index) < Math.max(row.width, index == 1 ? 2 : 0) || isSetApart(index);
            if (found > known && (index == 0 || (found * 2 > row.width && belowTitle))) {
                header = index;
                known = found;
            }
        }
    }

    /** A narrow line above wider ones is a title, or a header with fewer names than there are fields. */
    private void findByShape() {
        int usual = rows.stream().mapToInt(Row::width).sorted().toArray()[rows.size() * 3 / 4];
        int index = 0;
        while (rows.get(index).width < usual) {
            index++;
        }
        if (index == 0 && rows.size() > 1 && isSetApart(1) && namesValues(1, rows.size())) {
            index = 1;
        }
        Row row = rows.get(index);
        if (index == 0 || index >= MOST_TITLE_RECORDS || row.cells.stream().allMatch(Cells::isValue)) {
            return;
        }
        boolean words = row.cells.stream().noneMatch(Cells::isValue);
        boolean padded = rows.get(0).cells.size() == row.cells.size();
        int above = widestAbove(index);
        if (above > 1 && namesValues(0, index)) {
            // What stands above is a table too.
            return;
        }
        if ((isSetApart(index) && (words || (above == 1 && index + 1 < rows.size())))
                || (words && above * 2 <= usual && namesValues(index, rows.size()))
                || (words && above == 1 && (padded ? usual > 2 : options.delimiter() != null))) {
            header = index;
        } else if (above == 1 && !padded && 10 * agreeing(index) >= 9L * (rows.size() - index)) {
            header = index;
            inDoubt = options.delimiter() == null;
        }
    }

    private int widestAbove(int index) {
        return rows.subList(0, index).stream().mapToInt(Row::width).max().orElse(0);
    }

    /** Whether an empty row comes before it, in a file that has none between its records. */
    private boolean isSetApart(int index) {
        return rows.get(index).followsGap && (index + 1 == rows.size() || !rows.get(index + 1).followsGap);
    }

    /** Whether it is all words, and one stands above a column of numbers or dates that goes on to this row. */
    private boolean namesValues(int index, int end) {
        List<String> cells = rows.get(index).cells;
        List<List<String>> below = cellsFrom(index + 1).subList(0, end - index - 1);
        return cells.stream().noneMatch(Cells::isValue)
                && IntStream.range(0, cells.size())
                        .anyMatch(field -> !cells.get(field).isBlank() && Cells.areValues(below, field));
    }

    private List<List<String>> cellsFrom(int index) {
        return rows.subList(index, rows.size()).stream().map(Row::cells).toList();
    }

    /** How many rows from this one on have its number of cells. */
    private long agreeing(int index) {
        return cellsFrom(index).stream()
                .filter(cells -> cells.size() == rows.get(index).cells.size())
                .count();
    }

    /** How many of the header's names the caller looks for. */
    long known() {
        return known;
    }

    /** How well the rows make a table of several columns. Between equals, one that needs no title is better. */
    long fit() {
        return rows.isEmpty() || rows.get(header).cells.size() == 1 ? 0 : agreeing(header) + (header == 0 ? 1 : 0);
    }

    /** The wrong delimiter cuts quoted fields, and leaves their quotes in the cells. */
    long strayQuotes() {
        return rows.stream()
                .flatMap(row -> row.cells.stream())
                .filter(cell -> cell.indexOf('"') >= 0)
                .count();
    }

    char delimiter() {
        return delimiter;
    }

    /** Whether its title could as well be the header of a single column. */
    boolean isInDoubt() {
        return inDoubt;
    }

    CsvLayout layout() {
        if (rows.isEmpty()) {
            return new CsvLayout(delimiter, List.of(), 0, 0, List.of(), List.of());
        }
        Row first = rows.get(header);
        List<String> names = new ArrayList<>();
        for (String cell : options.header() ? first.cells.subList(0, first.width) : first.cells) {
            names.add(options.header() && !cell.isBlank() ? cell.strip() : "column" + (names.size() + 1));
        }
        return new CsvLayout(
                delimiter,
                names,
                first.start,
                options.header() ? first.end : first.start,
                rows.subList(0, header).stream()
                        .map(row -> new String(head, row.start, row.end - row.start, UTF_8).strip())
                        .toList(),
                cellsFrom(options.header() ? header + 1 : 0));
    }
}
