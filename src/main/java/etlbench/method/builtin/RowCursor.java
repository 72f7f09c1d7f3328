package etlbench.method.builtin;

import static etlbench.postgres.Sql.identifier;
import static etlbench.postgres.Sql.identifiers;
import static java.util.stream.Collectors.joining;

import etlbench.method.Job;
import etlbench.postgres.Catalog;
import etlbench.postgres.Column;
import etlbench.postgres.Connector;
import etlbench.postgres.Session;
import etlbench.postgres.Side;
import etlbench.postgres.Sql;
import etlbench.postgres.Table;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** A source table read through a JDBC cursor, for the methods that write with INSERT. */
final class RowCursor {
    /** An object for every value needs room to die young, and repays the optimising compiler. */
    static final List<String> JVM_OPTIONS = List.of("-Xms48m", "-Xmn32m");

    private static final int FETCH_ROWS = 16_384;
    private static final long BATCH_BYTES = 8 << 20;

    // Java holds these exactly. Every other type travels as the server's own text: a java.sql.Timestamp or a BigDecimal
    // would lose infinities and NaN.
    private static final Map<String, Integer> EXACT_TYPES = Map.of(
            "smallint",
            Types.SMALLINT,
            "integer",
            Types.INTEGER,
            "bigint",
            Types.BIGINT,
            "real",
            Types.REAL,
            "double precision",
            Types.DOUBLE,
            "boolean",
            Types.BOOLEAN,
            "bytea",
            Types.BINARY);

    /** Writes one table's rows. */
    interface Inserter {
        void insert(RowCursor rows, Connection target) throws SQLException;
    }

    private final Table table;
    private final ResultSet rows;
    private final int[] types;
    private final long rowBytes;

    private RowCursor(Table table, ResultSet rows, long rowBytes) {
        this.table = table;
        this.rows = rows;
        this.rowBytes = rowBytes;
        this.types = table.writableColumns().stream().mapToInt(RowCursor::type).toArray();
    }

    /** Opens a cursor on each of the job's tables in turn, and commits the target once at the end. */
    static void forEachTable(Job job, Map<String, String> targetProperties, Inserter inserter) throws SQLException {
        // Binary results from the first fetch, not only from a statement's fifth use.
        try (Connection source = Connector.connect(job.source(), Side.SOURCE, Map.of("prepareThreshold", "-1"));
                Connection target = Connector.connect(job.target(), Side.TARGET, targetProperties)) {
            Session catalog = new Session(job.source(), source);
            List<Table> tables = Catalog.tablesNamed(catalog, job.tables());
            source.setAutoCommit(false);
            target.setAutoCommit(false);
            new Session(job.target(), target).execute("SET LOCAL search_path TO DEFAULT");
            for (Table table : tables) {
                String columns = table.writableColumns().stream()
                        .map(column -> (type(column) == Types.OTHER
                                        ? "CASE WHEN num_nulls(%1$s) = 0 THEN concat(%1$s) END"
                                        : "%s")
                                .formatted(identifier(column.name())))
                        .collect(joining(", "));
                long estimatedRows = catalog.number(
                        "SELECT sum(greatest(reltuples, relpages, 1))::int8 FROM pg_class WHERE oid = ANY ("
                                + Sql.oids(table.heaps().stream()
                                        .map(Table.Heap::oid)
                                        .toList()) + ")");
                try (PreparedStatement select =
                        source.prepareStatement("SELECT " + columns + " FROM " + table.from())) {
                    long rowBytes = 1 + table.bytes() / Math.max(1, estimatedRows);
                    select.setFetchSize(bounded(FETCH_ROWS, rowBytes));
                    inserter.insert(new RowCursor(table, select.executeQuery(), rowBytes), target);
                }
            }
            target.commit();
        }
    }

    private static int type(Column column) {
        return EXACT_TYPES.getOrDefault(column.baseType(), Types.OTHER);
    }

    private static int bounded(int rows, long rowBytes) {
        return (int) Math.max(1, Math.min(rows, BATCH_BYTES / rowBytes));
    }

    /** The wanted number of rows, or fewer where they are wide. */
    int rowsPerBatch(int wanted) {
        return bounded(wanted, rowBytes);
    }

    /** An INSERT with placeholders for so many rows. */
    String insert(int rowCount) {
        if (types.length == 0) {
            return "INSERT INTO " + table.name().sql() + " SELECT FROM generate_series(1, " + rowCount + ")";
        }
        String row = "(" + String.join(",", Collections.nCopies(types.length, "?")) + ")";
        return "INSERT INTO " + table.name().sql() + " (" + identifiers(Column.names(table.writableColumns()))
                + ") OVERRIDING SYSTEM VALUE VALUES " + String.join(",", Collections.nCopies(rowCount, row));
    }

    int width() {
        return types.length;
    }

    boolean next() throws SQLException {
        return rows.next();
    }

    Object[] values() throws SQLException {
        Object[] values = new Object[types.length];
        for (int column = 0; column < types.length; column++) {
            values[column] = rows.getObject(column + 1);
        }
        return values;
    }

    /** Sets the placeholders of one row of the INSERT. */
    void bind(Object[] values, PreparedStatement insert, int row) throws SQLException {
        for (int column = 0; column < types.length; column++) {
            insert.setObject(row * types.length + column + 1, values[column], types[column]);
        }
    }
}
