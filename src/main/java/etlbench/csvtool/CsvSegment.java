package etlbench.csvtool;

import de.siegmar.fastcsv.writer.CsvWriter;
import etlbench.format.csv.CsvOutput;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** Rows as CSV. */
final class CsvSegment implements SegmentWriter {
    private final OutputStream stream;
    private final int width;
    private @Nullable CsvWriter writer;

    /** Writes no header. */
    CsvSegment(OutputStream stream, int width) {
        this.stream = stream;
        this.width = width;
    }

    @Override
    public void visit(Row row) {
        if (writer == null) {
            writer = CsvOutput.to(stream);
        }
        CsvWriter.CsvWriterRecord record = writer.writeRecord();
        for (int column = 0; column < width; column++) {
            record.writeField(row.isNull(column) ? null : row.text(column));
        }
        record.endRecord();
    }

    /** Adds records that need no change. */
    void copy(Block block) throws IOException {
        flush();
        stream.write(block.bytes(), block.from(), block.length());
    }

    private void flush() throws IOException {
        if (writer != null) {
            writer.flush();
        }
    }

    @Override
    public void close() throws IOException {
        try (stream) {
            flush();
        }
    }
}
