package etlbench.copy;

import static etlbench.postgres.Sql.identifiers;

import etlbench.postgres.Column;
import etlbench.postgres.DatabaseFailure;
import etlbench.postgres.Session;
import etlbench.postgres.Table;
import etlbench.sink.CopyFormat;
import etlbench.sink.CopyWriter;
import etlbench.sink.Destination;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyOut;

/** One COPY out of the source, handed on a row at a time and never parsed. */
public final class CopyReader {
    private final Session session;
    private final String statement;
    private final boolean binary;
    private @Nullable CopyOut copy;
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

    public void transferAll(CopyWriter writer) {
        transfer(writer, Long.MAX_VALUE);
    }

    /** Hands on rows until they make up {@code byteLimit} or run out, and returns how many there were. */
    long transfer(CopyWriter writer, long byteLimit) {
        try {
            return relay(writer, byteLimit);
        } catch (SQLException e) {
            throw DatabaseFailure.of(session.endpoint(), e);
        }
    }

    boolean isExhausted() {
        return exhausted;
    }

    private long relay(CopyWriter writer, long byteLimit) throws SQLException {
        int offset = 0;
        if (copy == null) {
            copy = session.copyOut(statement);
            offset = binary ? CopyFormat.BINARY_HEADER_LENGTH : 0;
        }
        long rows = 0;
        for (long bytes = 0; bytes < byteLimit; offset = 0) {
            // The server sends one row in each message. The binary header comes in front of the first, and the
            // trailer, a column count of -1, in place of one more.
            byte[] message = copy.readFromCopy();
            if (message == null) {
                exhausted = true;
                break;
            }
            if (!binary || message[offset] != -1) {
                writer.row(message, offset, message.length - offset);
                bytes += message.length;
                rows++;
            }
        }
        return rows;
    }
}
