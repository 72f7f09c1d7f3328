package etlbench.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import etlbench.format.Source;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * How a CSV file is laid out, as its first records show.
 *
 * @param names the header's, with {@code columnN} where it has none; empty for a file with no records
 * @param headerOffset the byte at which the header starts, or else the records
 * @param dataOffset the byte at which the records start
 * @param title the records above the header
 * @param sample the first records below it
 */
public record CsvLayout(
        char delimiter,
        List<String> names,
        int headerOffset,
        int dataOffset,
        List<String> title,
        List<List<String>> sample) {
    private static final String DELIMITERS = ",\t;|";
    private static final Comparator<Reading> BEST_FIRST = Comparator.comparingLong(Reading::known)
            .thenComparingLong(Reading::fit)
            .thenComparingLong(reading -> reading.fit() == 0 ? 0 : -reading.strayQuotes())
            // A tab in every row is no accident.
            .thenComparing(reading -> reading.fit() > 0 && reading.delimiter() == '\t')
            .reversed();

    /**
     * @param head the start of the file in UTF-8, with at least one whole record
     * @param expected whether a text is the name of a column that the caller looks for
     * @throws IOException if the user must settle it
     */
    public static CsvLayout of(
            byte[] head, int length, boolean endOfInput, CsvOptions options, Predicate<String> expected)
            throws IOException {
        List<Reading> readings = new ArrayList<>();
        for (char delimiter : (options.delimiter() == null ? DELIMITERS : "" + options.delimiter()).toCharArray()) {
            readings.add(new Reading(head, length, endOfInput, delimiter, options, expected));
        }
        readings.sort(BEST_FIRST);
        Reading best = readings.get(0);
        if (best.isInDoubt()) {
            throw new IOException(
                    "its first line may be a title, or the header of a single column. If it is a title, pass "
                            + flag(best) + ". If the file has one column, pass "
                            + flag(readings.get(readings.size() - 1)));
        }
        if (readings.size() > 1
                && best.known() == 0
                && best.fit() > 0
                && BEST_FIRST.compare(best, readings.get(1)) == 0) {
            throw new IOException("two delimiters fit its first records equally well. Pass " + flag(best) + " or "
                    + flag(readings.get(1)));
        }
        return best.layout();
    }

    private static String flag(Reading reading) {
        return "--delimiter " + (reading.delimiter() == '\t' ? "tab" : "'" + reading.delimiter() + "'");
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
}
