package etlbench.postgres;

import static java.util.Objects.requireNonNullElse;

import etlbench.failure.Failure;
import java.sql.SQLException;
import java.util.function.Supplier;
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
        if (server == null) {
            return String.valueOf(cause.getMessage());
        }
        // Running out of locks has its fix only in the hint, and a publication's refusal its reason only in the detail.
        return server.getMessage()
                + ("42P10".equals(server.getSQLState()) && server.getDetail() != null ? ". " + server.getDetail() : "")
                + ("53200".equals(server.getSQLState()) && server.getHint() != null ? ". " + server.getHint() : "");
    }

    /** The same failure, with what was being done in front. */
    public DatabaseFailure during(String work) {
        return new DatabaseFailure(category(), work + ": " + getMessage(), state, this);
    }

    /** Does the work, and says what it was if it fails. */
    public static <T> T during(String work, Supplier<T> doing) {
        try {
            return doing.get();
        } catch (DatabaseFailure e) {
            throw e.during(work);
        }
    }

    /** The same failure with the key of the row that broke a foreign or unique key. No other value is quoted. */
    public DatabaseFailure withKey() {
        for (Throwable cause = getCause(); cause != null; cause = cause.getCause()) {
            ServerErrorMessage server = cause instanceof PSQLException error ? error.getServerErrorMessage() : null;
            if (server != null && server.getDetail() != null && (isDuplicate() || breaksForeignKey())) {
                return new DatabaseFailure(category(), getMessage() + ". " + server.getDetail(), state, this);
            }
        }
        return this;
    }

    public boolean breaksForeignKey() {
        return is("23503") || is("23001");
    }

    /** Whether a statement gave up waiting for a lock, or lost a deadlock. */
    public boolean isLockConflict() {
        return is("55P03") || is("40P01");
    }

    /** Whether a row met another in a unique index or an exclusion constraint. */
    public boolean isDuplicate() {
        return is("23505") || is("23P01");
    }

    /** Whether the server refused a value or a row: its input function, a constraint or a trigger did. */
    public boolean isAboutRows() {
        // Some types, PostGIS's among them, report bad input as a syntax error or an internal one.
        return is("22") || is("23") || is("54") || is("P0") || is("42601") || is("XX000");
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
