package etlbench.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import etlbench.format.Source;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * How a CSV file is laid out, as its first records show.
 *
 * @param names the header's, with {@code columnN} where it has none; empty for a file with no records
 * @param dataOffset the byte at which the records start
 * @param title the records above the header
 * @param sample the first records below it
 */
public record CsvLayout(
        char delimiter, List<String> names, int dataOffset, List<String> title, List<List<String>> sample) {
    private static final String DELIMITERS = ",\t;|";
    private static final int SAMPLE_RECORDS = 200;
    private static final int MOST_TITLE_RECORDS = 30;
    private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);
    private static final Pattern NUMBER = Pattern.compile("[-+]?\\d[\\d.,]*");

    /** @param width how many cells it has, up to the last that holds something */
    private record Row(List<String> cells, int width, int start, int end) {
        boolean followsGap(Row before, byte[] head) {
            return start > before.end || head[start] == '\n' || head[start] == '\r';
        }
    }

    /** @param agreement how many rows have the usual number of cells, if that is more than one */
    private record Reading(CsvLayout layout, long knownNames, long agreement) {}

    /**
     * @param head the start of the file in UTF-8, with at least one whole record
     * @param expected whether a text is the name of a column that the caller looks for
     */
    public static CsvLayout of(
            byte[] head, int length, boolean endOfInput, CsvOptions options, Predicate<String> expected) {
        Reading best = null;
        for (char delimiter : (options.delimiter() == null ? DELIMITERS : "" + options.delimiter()).toCharArray()) {
            Reading reading = read(head, rows(head, length, endOfInput, delimiter), delimiter, options, expected);
            if (best == null
                    || reading.knownNames > best.knownNames
                    || (reading.knownNames == best.knownNames && reading.agreement > best.agreement)) {
                best = reading;
            }
        }
        return requireNonNull(best).layout;
    }

    /** The sample, field by field. */
    public List<List<String>> samples() {
        return IntStream.range(0, names.size())
                .mapToObj(field -> sample.stream()
                        .filter(row -> field < row.size())
                        .map(row -> row.get(field).strip())
                        // Between commas, 1,2 in quotes is as likely a list as a number.
                        .filter(value -> delimiter != ',' || value.indexOf(',') < 0 || value.contains("."))
                        .toList())
                .toList();
    }

    /** A parser that leaves the counting of fields to its caller. */
    static CsvReader.CsvReaderBuilder parser(char delimiter) {
        return CsvReader.builder()
                .fieldSeparator(delimiter)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .allowUnclosedQuote(false)
                .maxBufferSize(Source.LONGEST_RECORD_BYTES + Source.BATCH_BYTES);
    }

    /** The fields of one record. One that is broken is given whole. */
    static List<String> cells(byte[] bytes, int from, int to, char delimiter) {
        String text = new String(bytes, from, to - from, UTF_8);
        try {
            return parser(delimiter).ofSingleCsvRecord(text).getFields();
        } catch (CsvParseException broken) {
            return List.of(text.strip());
        }
    }

    private static List<Row> rows(byte[] head, int length, boolean endOfInput, char delimiter) {
        RecordBoundaries boundaries = new RecordBoundaries((byte) delimiter);
        List<Row> rows = new ArrayList<>();
        int start = length >= 3 && Arrays.equals(head, 0, 3, BYTE_ORDER_MARK, 0, 3) ? 3 : 0;
        while (rows.size() < SAMPLE_RECORDS && start < Source.BATCH_BYTES) {
            RecordBoundaries.Span span = boundaries.scan(head, start, length, endOfInput, 1);
            if (span.records() == 0) {
                break;
            }
            List<String> cells = cells(head, start, span.end(), delimiter);
            int width = cells.size();
            while (width > 0 && cells.get(width - 1).isBlank()) {
                width--;
            }
            if (width > 0) {
                rows.add(new Row(cells, width, start, span.end()));
            }
            start = span.end();
        }
        return rows;
    }

    private static Reading read(
            byte[] head, List<Row> rows, char delimiter, CsvOptions options, Predicate<String> expected) {
        if (rows.isEmpty()) {
            return new Reading(new CsvLayout(delimiter, List.of(), 0, List.of(), List.of()), 0, 0);
        }
        int header = 0;
        long known = 0;
        for (int index = 0; options.header() && index < Math.min(rows.size(), MOST_TITLE_RECORDS); index++) {
            long found = rows.get(index).cells.stream().filter(expected).count();
            // A row of data may happen to hold a column's name, but is not made of them.
            if (found > known && (index == 0 || found * 2 > rows.get(index).width)) {
                header = index;
                known = found;
            }
        }
        if (options.header() && known == 0) {
            header = belowTitle(head, rows);
        }
        Row first = rows.get(header);
        List<String> names = new ArrayList<>();
        for (String cell : options.header() ? first.cells.subList(0, first.width) : first.cells) {
            names.add(options.header() && !cell.isBlank() ? cell.strip() : "column" + (names.size() + 1));
        }
        List<Row> data = rows.subList(options.header() ? header + 1 : 0, rows.size());
        CsvLayout layout = new CsvLayout(
                delimiter,
                names,
                options.header() ? first.end : first.start,
                rows.subList(0, header).stream()
                        .map(row -> new String(head, row.start, row.end - row.start, UTF_8).strip())
                        .toList(),
                data.stream().map(Row::cells).toList());
        long agreeing = 1
                + data.stream()
                        .filter(row -> row.cells.size() == first.cells.size())
                        .count();
        // Between readings that fit equally, one that needs no title wins, and then the one with more columns.
        return new Reading(
                layout, known, names.size() == 1 ? 0 : (agreeing + (header == 0 ? 1 : 0)) << 16 | names.size());
    }

    /** A title is narrower than the table: by half, or with an empty row after it. A header holds no numbers. */
    private static int belowTitle(byte[] head, List<Row> rows) {
        int usual = rows.stream().mapToInt(Row::width).sorted().toArray()[rows.size() * 3 / 4];
        int widestAbove = 0;
        for (int index = 0; index < Math.min(rows.size(), MOST_TITLE_RECORDS); index++) {
            Row row = rows.get(index);
            if (row.width >= usual) {
                boolean apart = index > 0 && (widestAbove * 2 <= usual || row.followsGap(rows.get(index - 1), head));
                return apart && row.cells.stream().noneMatch(NUMBER.asMatchPredicate()) ? index : 0;
            }
            widestAbove = Math.max(widestAbove, row.width);
        }
        return 0;
    }
}
