package etlbench.postgres;

import static java.util.Objects.requireNonNullElse;

import etlbench.failure.Failure;
import java.sql.SQLException;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** An error from a server or from the connection to it. */
public final class DatabaseFailure extends Failure {
    private final String state;

    DatabaseFailure(Category category, String message, SQLException cause) {
        this(category, message, requireNonNullElse(cause.getSQLState(), ""), cause);
    }

    private DatabaseFailure(Category category, String message, String state, Throwable cause) {
        super(category, message, cause);
        this.state = state;
    }

    public static DatabaseFailure of(Endpoint endpoint, SQLException cause) {
        return new DatabaseFailure(Category.FAILED, reason(cause) + " (" + endpoint + ")", cause);
    }

    /** The server's own words, without the detail and context lines, which quote users' values. */
    static String reason(SQLException cause) {
        ServerErrorMessage server = cause instanceof PSQLException error ? error.getServerErrorMessage() : null;
        return String.valueOf(server == null ? cause.getMessage() : server.getMessage());
    }

    /** The same failure, with what was being done in front. */
    public DatabaseFailure during(String work) {
        return new DatabaseFailure(category(), work + ": " + getMessage(), state, this);
    }

    /** Whether the SQLSTATE is this one, or in this class. */
    public boolean is(String statePrefix) {
        return state.startsWith(statePrefix);
    }

    /** Whether the same work may succeed on a new connection: a lost link, a restart, a conflict with replay. */
    public boolean isTransient() {
        return (is("08") && !is("08P01") && !is("08004")) || is("57P0") || is("40001") || is("40P01");
    }
}
