package etlbench.copy;

import etlbench.postgres.Column;
import etlbench.postgres.Session;
import etlbench.postgres.Table;
import etlbench.sink.CopyFormat;
import etlbench.sink.Destination;
import etlbench.verify.TablePair;
import java.io.Serializable;
import java.util.List;

/**
 * The way from a source table to its target.
 *
 * @param columns the source's, of which the destination has the names
 */
record Route(TablePair pair, List<Column> columns, Destination destination) implements Serializable {
    /**
     * Columns go by name, and the target computes its own generated ones. Binary COPY does not cast, so it is used only
     * where every type is the same on both sides and means the same there.
     */
    static Route of(TablePair pair, boolean rawText) {
        Table target = pair.target().orElse(pair.source());
        List<Column> columns = pair.source().columns().stream()
                .filter(column -> target.column(column.name())
                        .filter(copy -> !copy.generated())
                        .isPresent())
                .toList();
        boolean alike = pair.target().isEmpty() || columns.stream().allMatch(column -> pair.isAlike(column.name()));
        CopyFormat format = rawText ? CopyFormat.RAW_TEXT : alike ? CopyFormat.bestFor(columns) : CopyFormat.TEXT;
        return new Route(pair, columns, new Destination(pair.targetName(), Column.names(columns), format));
    }

    /** Whether both databases store bytes that need not be text in any encoding. */
    static boolean needsRawText(Session source, Session target) {
        return source.encoding().equals("SQL_ASCII") && target.encoding().equals("SQL_ASCII");
    }

    Route frozen() {
        return new Route(
                pair, columns, new Destination(destination.table(), destination.columns(), destination.format(), true));
    }

    Table source() {
        return pair.source();
    }

    String from(Table.Heap heap) {
        return pair.from(heap);
    }
}
