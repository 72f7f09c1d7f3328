package etlbench.sink;

import etlbench.postgres.Column;
import etlbench.postgres.Table;
import etlbench.postgres.TableName;
import java.util.List;

/** A target table, the columns that arrive for it, and their format. */
public record Destination(TableName table, List<String> columns, CopyFormat format) {
    /** For a target that has the source table's own definition. */
    public static Destination like(Table source, TableName table) {
        List<Column> columns = source.writableColumns();
        return new Destination(table, Column.names(columns), CopyFormat.bestFor(columns));
    }
}
