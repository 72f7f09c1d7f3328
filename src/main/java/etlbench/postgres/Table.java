package etlbench.postgres;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A table as the catalog has it.
 *
 * @param heaps where its rows are stored: itself, or all the leaf partitions of a partitioned table
 */
public record Table(long oid, TableName name, boolean partitioned, List<Column> columns, List<Heap> heaps)
        implements Serializable {
    /**
     * A relation that stores rows.
     *
     * @param fileNode changes when the relation is rewritten, which moves every row
     * @param pages measured, never taken from statistics
     * @param bytes with TOAST, without indexes
     */
    public record Heap(long oid, TableName name, long fileNode, long pages, long bytes) implements Serializable {}

    /** What follows FROM to read this table's rows, and not those of tables that inherit from it. */
    public String from() {
        return (partitioned ? "" : "ONLY ") + name.sql();
    }

    /** The columns that take a value in INSERT and COPY. */
    public List<Column> writableColumns() {
        List<Column> writable = new ArrayList<>(columns);
        writable.removeIf(Column::generated);
        return writable;
    }

    public Optional<Column> column(String columnName) {
        return columns.stream()
                .filter(column -> column.name().equals(columnName))
                .findFirst();
    }

    public long bytes() {
        long bytes = 0;
        for (Heap heap : heaps) {
            bytes += heap.bytes();
        }
        return bytes;
    }
}
