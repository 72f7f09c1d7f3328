package etlbench.report;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import etlbench.failure.Failure;
import etlbench.results.Results;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/**
 * The rows of earlier benchmarks. Another tool or a spreadsheet may have written the file, so its separator, any title
 * above its header and all its own columns are kept. Those columns move behind ours.
 */
record CsvHistory(char separator, List<List<String>> title, List<String> header, List<List<String>> rows) {
    private static final int LINES_BEFORE_HEADER = 20;

    static CsvHistory read(Path file) {
        try {
            return parse(Files.exists(file) ? Files.readString(file) : "");
        } catch (IOException | CsvParseException e) {
            throw Failure.refused(file + " is not readable as CSV in UTF-8. Save it so, or move it away.", e);
        }
    }

    static CsvHistory parse(String saved) {
        String text = saved.startsWith("\uFEFF") ? saved.substring(1) : saved;
        for (char separator : new char[] {',', ';', '\t', '|'}) {
            List<List<String>> records = records(text, separator);
            for (int index = 0; index < Math.min(records.size(), LINES_BEFORE_HEADER); index++) {
                if (records.get(index).size() > 1
                        && records.get(index).stream().map(CsvHistory::plain).anyMatch("method"::equals)) {
                    return rearranged(separator, records, index);
                }
            }
        }
        List<List<String>> records = records(text, ',');
        return records.isEmpty()
                ? new CsvHistory(',', List.of(), CsvReport.header(), List.of())
                : rearranged(',', records, 0);
    }

    // A history that was edited by hand must still open, and FastCSV has no other way to be this lenient.
    @SuppressWarnings("removal")
    private static List<List<String>> records(String text, char separator) {
        return CsvReader.builder()
                .fieldSeparator(separator)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .allowExtraCharsAfterClosingQuote(true)
                .ofCsvRecord(text)
                .stream()
                .map(CsvRecord::getFields)
                .toList();
    }

    private static CsvHistory rearranged(char separator, List<List<String>> records, int headerIndex) {
        List<String> names = records.get(headerIndex);
        List<List<String>> body = records.subList(headerIndex + 1, records.size());
        int width =
                Math.max(names.size(), body.stream().mapToInt(List::size).max().orElse(0));
        List<String> header = new ArrayList<>(CsvReport.header());
        List<Integer> places = new ArrayList<>();
        for (int column = 0; column < width; column++) {
            String name = column < names.size() ? names.get(column) : "";
            int place = CsvReport.header().indexOf(plain(name));
            if (place < 0 || places.contains(place)) {
                place = header.size();
                header.add(name);
            }
            places.add(place);
        }
        List<List<String>> rows = new ArrayList<>();
        for (List<String> record : body) {
            List<String> row = padded(List.of(), header.size());
            for (int column = 0; column < record.size(); column++) {
                row.set(places.get(column), record.get(column));
            }
            rows.add(row);
        }
        return new CsvHistory(separator, records.subList(0, headerIndex), header, rows);
    }

    /** The file with this benchmark's rows at the end, in place of any that it saved earlier. */
    String with(Results results) {
        int run = header.indexOf(CsvReport.RUN_COLUMN);
        StringWriter text = new StringWriter();
        try (CsvWriter writer = CsvWriter.builder()
                .fieldSeparator(separator)
                .lineDelimiter(LineDelimiter.LF)
                .build(text)) {
            title.forEach(writer::writeRecord);
            writer.writeRecord(header);
            rows.stream()
                    .filter(row -> !row.get(run).equals(results.startedAt()))
                    .forEach(writer::writeRecord);
            CsvReport.rows(results).forEach(row -> writer.writeRecord(padded(row, header.size())));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    private static List<String> padded(List<String> cells, int width) {
        List<String> row = new ArrayList<>(cells);
        row.addAll(Collections.nCopies(width - cells.size(), ""));
        return row;
    }

    private static String plain(String name) {
        return name.strip().toLowerCase(Locale.ROOT).replace(' ', '_');
    }
}
