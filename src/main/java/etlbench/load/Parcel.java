package etlbench.load;

import etlbench.format.Batch;
import etlbench.load.input.Part;
import etlbench.sink.encode.EncodedRows;
import etlbench.sink.encode.Encoder;
import java.util.List;

/**
 * A batch on its way to a table.
 *
 * @param first how many records of the part come before it
 */
record Parcel(Part part, Mapping mapping, List<Encoder> encoders, long first, Batch batch) {
    void encode(EncodedRows rows) {
        part.reading(() -> {
            rows.encode(batch, encoders);
            return rows;
        });
    }

    BadRecord bad(int index, String column, String reason) {
        return new BadRecord(part.name(), first + index + 1, column, reason, batch.record(index));
    }
}
