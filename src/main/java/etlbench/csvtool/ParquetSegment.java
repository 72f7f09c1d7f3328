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
    public void visit(Rows rows) throws IOException {
        for (int column = 0; column < types.length; column++) {
            if (types[column] == Schema.Type.STRING) {
                addStrings(rows, column, parquet.column(column));
            } else {
                addNumbers(rows, column, parquet.column(column));
            }
        }
        parquet.endRows(rows.count());
    }

    private static void addStrings(Rows rows, int column, ColumnOutput output) {
        for (int row = 0; row < rows.count(); row++) {
            int cell = rows.cell(row, column);
            output.add(rows.bytes(), rows.offset(cell), rows.length(cell));
        }
    }

    private static void addNumbers(Rows rows, int column, ColumnOutput output) {
        for (int row = 0; row < rows.count(); row++) {
            int cell = rows.cell(row, column);
            if (rows.isNull(cell)) {
                output.addNull();
            } else {
                output.add(rows.number(cell));
            }
        }
    }

    @Override
    public void close() throws IOException {
        parquet.close();
    }
}
