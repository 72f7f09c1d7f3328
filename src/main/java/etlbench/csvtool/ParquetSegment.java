package etlbench.csvtool;

import etlbench.format.parquet.ColumnOutput;
import etlbench.format.parquet.ParquetOutput;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** Rows as Parquet. */
final class ParquetSegment implements SegmentWriter {
    private final ParquetOutput parquet;
    private final Schema.Type[] types;

    ParquetSegment(OutputStream stream, List<Schema.Column> columns) throws IOException {
        types = columns.stream().map(Schema.Column::type).toArray(Schema.Type[]::new);
        parquet = new ParquetOutput(
                stream, columns.stream().map(ParquetSegment::field).toList());
    }

    private static ParquetOutput.Field field(Schema.Column column) {
        return new ParquetOutput.Field(
                column.name(),
                switch (column.type()) {
                    case STRING -> ParquetOutput.Type.STRING;
                    case NUMBER -> ParquetOutput.Type.INT64;
                    case FLOAT -> ParquetOutput.Type.DOUBLE;
                    case BOOL -> ParquetOutput.Type.BOOLEAN;
                });
    }

    @Override
    public void visit(Row row) throws IOException {
        for (int column = 0; column < types.length; column++) {
            ColumnOutput output = parquet.column(column);
            if (types[column] == Schema.Type.STRING) {
                output.add(row.bytes(), row.offset(column), row.length(column));
            } else if (row.isNull(column)) {
                output.addNull();
            } else if (types[column] == Schema.Type.NUMBER) {
                output.add(row.number(column));
            } else if (types[column] == Schema.Type.BOOL) {
                output.add(row.truth(column));
            } else {
                output.add(row.real(column));
            }
        }
        parquet.endRow();
    }

    @Override
    public void close() throws IOException {
        parquet.close();
    }
}
