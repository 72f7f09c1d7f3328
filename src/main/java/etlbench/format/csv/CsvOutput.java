package etlbench.format.csv;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** CSV as PostgreSQL writes it: UTF-8, commas and LF, with nothing for a null and {@code ""} for an empty string. */
public final class CsvOutput {
    private CsvOutput() {}

    public static CsvWriter to(OutputStream stream) {
        return CsvWriter.builder()
                .lineDelimiter(LineDelimiter.LF)
                .quoteStrategy(QuoteStrategies.EMPTY)
                .build(stream);
    }

    /** One record, such as a header. */
    public static byte[] line(List<String> fields) throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        to(line).writeRecord(fields).close();
        return line.toByteArray();
    }
}
