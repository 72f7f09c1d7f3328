package etlbench.format.csv;

import etlbench.format.Batch;
import etlbench.format.RowSink;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds, in some whole records, those that may be no data: units below the header, and totals at the end. */
final class LabelRows {
    private static final Pattern TOTAL =
            Pattern.compile("(?i) *(grand |sub-?)?(totals?|sum|summe|gesamt|totaal|totale) ?:? *");
    // What records hold in place of a number.
    private static final Pattern NO_UNIT =
            Pattern.compile("(?i) *([-+]?(nan|inf|infinity)|#?n/?a|null|none|nil|unknown|missing|\\\\N|[-?.]+) *");
    private static final int FEWEST_TO_COMPARE = 3;

    /** Only the user can tell, so it is a bad record until they have. */
    record Row(String kind, List<String> cells, boolean skipped) implements Batch {
        @Override
        public int size() {
            return 1;
        }

        @Override
        public void writeTo(RowSink sink) {
            if (!skipped) {
                sink.begin(0);
                sink.malformed("it looks like a row of " + kind + ": " + String.join(", ", cells)
                        + ". Pass --label-rows skip to leave it out, or --label-rows keep if it is data");
            }
        }

        @Override
        public List<?> record(int index) {
            return cells;
        }
    }

    private final CsvLayout layout;
    private final CsvOptions options;
    private final RecordBoundaries boundaries;
    private final byte[] bytes;
    private final int from;
    private final int to;

    LabelRows(CsvLayout layout, CsvOptions options, byte[] bytes, int from, int to) {
        this.layout = layout;
        this.options = options;
        this.boundaries = new RecordBoundaries((byte) layout.delimiter());
        this.bytes = bytes;
        this.from = from;
        this.to = to;
    }

    int endOfFirst() {
        return boundaries.scan(bytes, from, to, true, 1).end();
    }

    Row first(String kind) {
        return new Row(kind, cells(from, endOfFirst()), options.labelRows() == CsvOptions.Labels.SKIP);
    }

    /** Whether the file's first record has no digit, where the others have numbers or dates. */
    boolean startsWithUnits() {
        List<List<String>> sample = layout.sample();
        List<String> first = cells(from, endOfFirst());
        if (!options.header()
                || sample.size() <= FEWEST_TO_COMPARE
                || first.size() < layout.names().size()
                || first.stream().anyMatch(cell -> cell.chars().anyMatch(Character::isDigit))) {
            return false;
        }
        List<String> aboveValues = IntStream.range(0, layout.names().size())
                .filter(field -> Cells.areValues(sample.subList(1, sample.size()), field))
                .mapToObj(first::get)
                .toList();
        // One word in one column is as likely a mistake, and the column's type says so better.
        return aboveValues.size() > 1
                && aboveValues.stream()
                        .anyMatch(cell -> !cell.isBlank()
                                && !cell.equals(options.nullText())
                                && !NO_UNIT.matcher(cell).matches());
    }

    /** The records before the last that holds something, if that has a word for a total and then only numbers. */
    Optional<RecordBoundaries.Span> aboveTotals() {
        int end = to;
        while (end > from && (bytes[end - 1] == layout.delimiter() || Character.isWhitespace(bytes[end - 1]))) {
            end--;
        }
        int line = RecordBoundaries.afterLastBreak(bytes, from, end);
        List<String> filled = line == end
                ? List.of()
                : cells(line, end).stream().filter(cell -> !cell.isBlank()).toList();
        return filled.size() > 1
                        && TOTAL.matcher(filled.get(0)).matches()
                        && filled.stream().skip(1).allMatch(Cells::isValue)
                ? Optional.of(boundaries.scan(bytes, from, line, true)).filter(above -> !above.unclosedQuote())
                : Optional.empty();
    }

    private List<String> cells(int start, int end) {
        return CsvLayout.cells(bytes, start, end, layout.delimiter());
    }
}
