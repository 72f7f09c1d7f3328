package etlbench.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import etlbench.format.Batch;
import etlbench.format.RowSink;
import etlbench.format.Values;
import etlbench.progress.Units;
import java.io.ByteArrayInputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Whole CSV records as bytes of UTF-8. Parsing them builds no strings. */
public final class CsvBatch implements Batch {
    static final String NOT_UTF_8 = "is not valid UTF-8. Pass the file's --encoding, such as windows-1252";

    private final byte[] bytes;
    private final int from;
    private final int to;
    private final int size;
    private final char delimiter;
    private final int[] columnOfField;
    private final char[] nullText;
    private final List<Integer> starts = new ArrayList<>();
    private boolean nullRows;

    /** @param wanted the positions of the fields to pass on, ascending */
    public CsvBatch(byte[] bytes, int from, int to, int size, CsvLayout layout, int[] wanted, String nullText) {
        this.bytes = bytes;
        this.from = from;
        this.to = to;
        this.size = size;
        this.delimiter = layout.delimiter();
        this.nullText = nullText.toCharArray();
        this.columnOfField = new int[layout.names().size()];
        Arrays.setAll(columnOfField, field -> Arrays.binarySearch(wanted, field));
    }

    /** Takes a row of empty fields for a row of NULLs. See {@link NullRows}. */
    CsvBatch withNullRows() {
        nullRows = true;
        return this;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public void writeTo(RowSink sink) {
        SimpleRecords simple =
                new SimpleRecords(bytes, from, to, delimiter, columnOfField, new String(nullText).getBytes(UTF_8));
        int index = 0;
        while (index < size && simple.write(index, sink)) {
            index++;
        }
        if (index < size) {
            parse(simple.position(), index, sink);
        }
    }

    private void parse(int from, int firstIndex, RowSink sink) {
        Fields fields = new Fields(sink);
        fields.index = firstIndex;
        CsvReader.CsvReaderBuilder parser = CsvLayout.parser(delimiter);
        try {
            Reader text = new InputStreamReader(new ByteArrayInputStream(bytes, from, to - from), UTF_8.newDecoder());
            parser.build(fields, text).forEach(never -> {});
        } catch (CsvParseException | UncheckedIOException broken) {
            // The parser cannot go on after a broken record, so each of the rest gets one of its own.
            while (fields.index < size) {
                writeAlone(parser, fields, sink);
            }
        }
    }

    private void writeAlone(CsvReader.CsvReaderBuilder parser, Fields fields, RowSink sink) {
        int index = fields.index;
        int start = start(index);
        String problem = "it " + NOT_UTF_8;
        if (Values.text(bytes, start, start(index + 1) - start, UTF_8) instanceof String text) {
            try {
                parser.build(fields, text).forEach(never -> {});
                return;
            } catch (CsvParseException e) {
                problem = "something follows a closing quote. A quote inside a quoted field must be doubled";
            }
        }
        sink.begin(index);
        sink.malformed(problem);
        fields.index++;
    }

    @Override
    public List<?> record(int index) {
        return CsvLayout.cells(bytes, start(index), start(index + 1), delimiter);
    }

    /** Where a record starts. Few are ever asked for. */
    private int start(int index) {
        while (starts.size() <= index) {
            starts.add(
                    starts.isEmpty()
                            ? from
                            : new RecordBoundaries((byte) delimiter)
                                    .scan(bytes, starts.get(starts.size() - 1), to, true, 1)
                                    .end());
        }
        return starts.get(index);
    }

    /** Passes fields straight on. It builds no record, so looking for the first one parses them all. */
    private final class Fields extends AbstractBaseCsvCallbackHandler<Void> {
        private final RowSink sink;
        private int index;
        private int count;
        private boolean blank;
        private boolean surplus;

        Fields(RowSink sink) {
            this.sink = sink;
        }

        @Override
        protected void handleBegin(long line) {
            count = 0;
            blank = true;
            surplus = false;
            sink.begin(index);
        }

        @Override
        protected void handleField(int field, char[] characters, int offset, int length, boolean quoted) {
            count++;
            blank = blank && !quoted && isSpace(characters, offset, length);
            if (field >= columnOfField.length) {
                // Spreadsheets pad their rows with empty cells.
                surplus |= !isSpace(characters, offset, length);
            } else if (columnOfField[field] >= 0) {
                if (length == nullText.length
                        && !quoted
                        && Arrays.equals(characters, offset, offset + length, nullText, 0, length)) {
                    sink.value(columnOfField[field], null);
                } else {
                    sink.text(columnOfField[field], characters, offset, length);
                }
            }
        }

        @Override
        protected @Nullable Void buildRecord() {
            if (count == 0) {
                // An empty line is no record. With one column it may be meant as a NULL, so it is counted.
                if (columnOfField.length == 1 && index < size) {
                    sink.blank();
                }
                return null;
            }
            if (blank && !(nullRows && count >= columnOfField.length)) {
                sink.blank();
            } else if (surplus || count < columnOfField.length) {
                sink.malformed("it has " + Units.count(count, "field") + ", not " + columnOfField.length
                        + (columnOfField.length == 1
                                ? ". If the file has one column, pass a --delimiter that it does not hold"
                                : ""));
            } else {
                sink.end();
            }
            index++;
            return null;
        }
    }

    private static boolean isSpace(char[] characters, int offset, int length) {
        for (int at = offset; at < offset + length; at++) {
            if (characters[at] != ' ' && characters[at] != '\t') {
                return false;
            }
        }
        return true;
    }
}
