package etlbench.job.sql;

import static etlbench.postgres.Sql.literal;

import etlbench.failure.Failure;
import etlbench.postgres.Catalog;
import etlbench.postgres.Column;
import etlbench.postgres.DatabaseFailure;
import etlbench.postgres.Session;
import etlbench.postgres.Table;
import etlbench.progress.Units;
import etlbench.sink.CopyFormat;
import etlbench.sink.CopyWriter;
import etlbench.sink.Destination;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Optional;

/** Turns the start of an INSERT into a COPY, where the two would do the same. */
final class PostgresIntake {
    // COPY refuses views and row security, ignores rules, and cannot tell a row that a trigger diverts from a lost one.
    private static final String TAKES_COPY = """
            SELECT relkind IN ('r', 'p') AND NOT row_security_active(c.oid)
               AND NOT EXISTS (SELECT FROM pg_rewrite WHERE ev_class = c.oid AND ev_type = '3')
               AND NOT EXISTS (SELECT FROM pg_trigger WHERE tgtype & 7 = 7
                               AND tgrelid IN (SELECT c.oid UNION SELECT relid FROM pg_partition_tree(c.oid)))
            FROM pg_class c WHERE c.oid = %d""";

    private PostgresIntake() {}

    static Store.Intake of(Session session, String start, List<Field> fields) {
        Optional<InsertStart> insert = InsertStart.parse(start);
        if (insert.isEmpty()) {
            return inserting(session, start, Store.Wanted.text(fields));
        }
        Table table = table(session, insert.get().table());
        List<Column> columns = columns(table, insert.get().columns(), fields.size());
        boolean copies = insert.get().isPlain() && session.holds(TAKES_COPY.formatted(table.oid()));
        Store.Wanted wanted = new Store.Wanted(
                columns.stream().map(Column::baseType).toList(),
                copies && CopyFormat.bestFor(columns) == CopyFormat.BINARY,
                session.text("SHOW TimeZone"));
        return copies
                ? new Store.Intake(wanted, rows -> copy(session, table, columns, rows))
                : inserting(session, start, wanted);
    }

    /** A table or a view, named as in a statement of this session. */
    static Table table(Session session, String name) {
        return Catalog.tables(session, List.of(session.number("SELECT " + literal(name) + "::regclass::oid")))
                .get(0);
    }

    private static List<Column> columns(Table table, List<String> listed, int width) {
        List<Column> columns = listed.isEmpty()
                ? table.columns().stream().limit(width).toList()
                : listed.stream()
                        .map(name -> table.column(InsertStart.unquoted(name))
                                .orElseThrow(() -> Failure.failed(table.name() + " has no column " + name + ".")))
                        .toList();
        if (columns.size() != width) {
            throw Failure.failed("The source has " + Units.count(width, "column") + ", and the INSERT takes "
                    + columns.size() + ".");
        }
        return columns;
    }

    private static void copy(Session session, Table table, List<Column> columns, Transfer rows) {
        Destination destination =
                new Destination(table.name(), Column.names(columns), rows.row().format());
        boolean ownTransaction = !PostgresStore.isInTransaction(session);
        session.transaction(() -> {
            CopyWriter.write(
                    session,
                    destination,
                    writer -> {
                        while (rows.next()) {
                            rows.row().forward(writer);
                        }
                    },
                    CopyWriter.Meter.NONE);
            if (ownTransaction && rows.hasMore()) {
                // The last commit waits for the disk, and so for all before it. A crash can lose only the newest,
                // whole.
                session.defer("SET LOCAL synchronous_commit = off");
            }
        });
    }

    private static Store.Intake inserting(Session session, String start, Store.Wanted wanted) {
        // A parameter of no type takes its column's, as a quoted constant does.
        Inserts inserts = new Inserts(
                start,
                wanted.types().size(),
                (statement, parameter, field, value) -> statement.setObject(parameter, value, Types.OTHER));
        return new Store.Intake(
                wanted,
                rows -> session.transaction(() -> {
                    // The transaction must have begun before the driver is used directly.
                    session.flush();
                    try {
                        inserts.write(session.driverConnection(), rows);
                    } catch (SQLException e) {
                        throw DatabaseFailure.of(session.endpoint(), e);
                    }
                }));
    }
}
