package etlbench.sink;

import etlbench.postgres.Column;
import etlbench.postgres.Table;
import etlbench.postgres.TableName;
import java.io.Serializable;
import java.util.List;

/**
 * A target table, the columns that arrive for it, and their format.
 *
 * @param frozen whether one COPY brings all of its rows. It is then emptied in the same transaction, which lets the
 *     server store them as VACUUM would leave them, and write no WAL for them if no standby or archive needs that.
 */
public record Destination(TableName table, List<String> columns, CopyFormat format, boolean frozen)
        implements Serializable {
    public Destination(TableName table, List<String> columns, CopyFormat format) {
        this(table, columns, format, false);
    }
    /** For a target that has the source table's own definition. */
    public static Destination like(Table source, TableName table) {
        List<Column> columns = source.writableColumns();
        return new Destination(table, Column.names(columns), CopyFormat.bestFor(columns));
    }
}
