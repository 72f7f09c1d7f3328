package etlbench.copy;

import static etlbench.postgres.Sql.identifiers;

import etlbench.postgres.Column;
import etlbench.postgres.DatabaseFailure;
import etlbench.postgres.Session;
import etlbench.postgres.Table;
import etlbench.sink.CopyFormat;
import etlbench.sink.Destination;
import etlbench.sink.RowReceiver;
import java.io.IOException;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyOut;

/** One COPY out of the source, handed on a row at a time and never parsed. */
public final class CopyReader {
    private final Session session;
    private final String statement;
    private final boolean binary;
    private @Nullable CopyOut copy;
    private @Nullable DriverBuffer buffer;
    private boolean exhausted;

    private CopyReader(Session session, String what, CopyFormat format) {
        this.session = session;
        this.statement = "COPY " + what + " TO STDOUT " + format.options();
        this.binary = format == CopyFormat.BINARY;
    }

    /** Reads the destination's columns; {@code from} is everything after FROM in a query. */
    public static CopyReader of(Session session, Destination destination, String from) {
        return new CopyReader(
                session,
                "(SELECT " + identifiers(destination.columns()) + " FROM " + from + "\n)",
                destination.format());
    }

    /** Reads a whole table, with no query around it where COPY allows that: a query costs the server more. */
    public static CopyReader of(Session session, Destination destination, Table table) {
        boolean direct = !table.partitioned()
                && !destination.columns().isEmpty()
                && Column.names(table.writableColumns()).containsAll(destination.columns());
        return direct
                ? new CopyReader(
                        session,
                        table.name().sql() + " (" + identifiers(destination.columns()) + ")",
                        destination.format())
                : of(session, destination, table.from());
    }

    /** Reads the result of any query. */
    public static CopyReader ofQuery(Session session, String query, CopyFormat format) {
        return new CopyReader(session, "(" + query + "\n)", format);
    }

    public void transferAll(RowReceiver writer) {
        transfer(writer, Long.MAX_VALUE);
    }

    /** Hands on rows until they make up {@code byteLimit} or run out. */
    public void transfer(RowReceiver writer, long byteLimit) {
        if (copy == null || buffer == null) {
            copy = session.copyOut(statement);
            buffer = new DriverBuffer(session.driverConnection(), binary);
        }
        try {
            for (long bytes = 0; bytes < byteLimit && !exhausted; ) {
                long forwarded = buffer.forward(writer, byteLimit - bytes);
                bytes += forwarded;
                if (forwarded == 0) {
                    letTheDriverRead(copy, buffer, writer);
                }
            }
        } catch (IOException e) {
            throw DatabaseFailure.of(
                    session.endpoint(),
                    new SQLException("The connection was lost: " + e.getMessage() + ".", "08006", e));
        } catch (SQLException e) {
            throw DatabaseFailure.of(session.endpoint(), e);
        }
    }

    /** It sees to the end of the COPY and to errors. After a notice it reads on, and so returns a row. */
    private void letTheDriverRead(CopyOut running, DriverBuffer rows, RowReceiver writer) throws SQLException {
        byte[] message = running.readFromCopy();
        if (message == null) {
            exhausted = true;
        } else {
            rows.forward(message, writer);
        }
    }

    public boolean isExhausted() {
        return exhausted;
    }
}
