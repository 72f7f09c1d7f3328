package etlbench.sync;

import static etlbench.postgres.Sql.identifier;
import static java.util.stream.Collectors.joining;

import etlbench.postgres.TableName;
import etlbench.sink.Destination;
import etlbench.verify.HashedRows;
import etlbench.verify.RowSet;
import java.util.List;

/**
 * The source's rows for one change, on the target and ready to be applied.
 *
 * @param number tells this change from the others of the transaction
 * @param columns the target's that take a value from the source
 */
public record IncomingRows(TableChange change, int number, TableName table, List<String> columns) {
    /** Writes some of the source's rows into a table of the target. */
    public interface Sender {
        void send(HashedRows rows, String planning, Destination destination);
    }

    /** @param route the target table, with the columns that travel and their format */
    public static IncomingRows fetch(
            TableChange change, int number, Destination route, Scratch scratch, Sender sender) {
        IncomingRows incoming = new IncomingRows(change, number, scratch.incoming(number), route.columns());
        // With no domains, whose checks apply only when the rows reach their table.
        scratch.target()
                .execute("CREATE UNLOGGED TABLE " + incoming.table.sql() + " ("
                        + route.columns().stream()
                                .map(name -> identifier(incoming.nameOf(name)) + " "
                                        + change.pair()
                                                .copy()
                                                .column(name)
                                                .orElseThrow()
                                                .baseType())
                                .collect(joining(", "))
                        + ")");
        Destination destination = new Destination(
                incoming.table, route.columns().stream().map(incoming::nameOf).toList(), route.format());
        HashedRows source = change.comparison().source();
        change.rows()
                .ifPresentOrElse(
                        some -> some.inSource()
                                .forEachBatch(source, batch -> sender.send(batch, RowSet.BY_POSITION, destination)),
                        () -> sender.send(source, "", destination));
        return incoming;
    }

    private String nameOf(String column) {
        return "c" + columns.indexOf(column);
    }

    /** SQL for a column's value in the incoming row {@code i}. */
    String valueOf(String column) {
        return "i." + nameOf(column);
    }
}
