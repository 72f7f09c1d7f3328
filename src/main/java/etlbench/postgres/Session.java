package etlbench.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;
import org.postgresql.copy.CopyOut;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;

/**
 * One connection, with unchecked failures that name the server. Transactions are explicit, so closing a session never
 * commits one. A session on the source is read-only.
 */
public final class Session implements AutoCloseable {
    /** Makes a value of the current row. */
    public interface RowMapper<T> {
        T map(ResultSet row) throws SQLException;
    }

    /** Takes note of the current row. */
    public interface RowVisitor {
        void visit(ResultSet row) throws SQLException;
    }

    private interface Call<T> {
        T run() throws SQLException;
    }

    private static final Set<Session> OPEN = ConcurrentHashMap.newKeySet();
    private static volatile boolean aborted;

    private final Endpoint endpoint;
    private final Connection connection;
    private @Nullable CopyOut lastCopyOut;

    /** Takes over a connection that came from {@link Connector}. */
    public Session(Endpoint endpoint, Connection connection) {
        this.endpoint = endpoint;
        this.connection = connection;
        OPEN.add(this);
    }

    /** For Ctrl-C: a thread that waits for a server cannot be interrupted in any other way. */
    public static void abortAll() {
        aborted = true;
        List.copyOf(OPEN).forEach(Session::abort);
    }

    /** Whether a lost connection is the user's own doing. */
    public static boolean areAborted() {
        return aborted;
    }

    public static Session open(Endpoint endpoint, Side side) {
        return new Session(endpoint, Connector.connect(endpoint, side, Map.of()));
    }

    public Endpoint endpoint() {
        return endpoint;
    }

    /** The server's major version. */
    public int version() {
        return call(() -> connection.getMetaData().getDatabaseMajorVersion());
    }

    public String encoding() {
        return call(() -> requireNonNull(connection.unwrap(PGConnection.class).getParameterStatus("server_encoding")));
    }

    /** A setting's value for this role in this database, where one has been stored. */
    public Optional<String> storedSetting(String name) {
        return first("""
                SELECT substr(entry, strpos(entry, '=') + 1) FROM pg_db_role_setting, unnest(setconfig) entry
                WHERE setdatabase IN (0, (SELECT oid FROM pg_database WHERE datname = current_database()))
                  AND setrole IN (0, (SELECT oid FROM pg_roles WHERE rolname = session_user)) AND lower(split_part(entry, '=', 1)) = lower(?)
                ORDER BY setrole DESC, setdatabase DESC""", row -> row.getString(1), name);
    }

    /** The driver always sets a zone of its own, which hides the server's. The server's log usually has the same one. */
    public String usualTimeZone() {
        return storedSetting("TimeZone").orElseGet(() -> text("SHOW log_timezone"));
    }

    public BaseConnection driverConnection() {
        return call(() -> connection.unwrap(BaseConnection.class));
    }

    public CopyManager copyManager() {
        return call(() -> connection.unwrap(PGConnection.class).getCopyAPI());
    }

    /** Starts a COPY TO STDOUT. Any other statement before its last row cuts the session off. */
    public CopyOut copyOut(String statement) {
        requireOpen();
        lastCopyOut = call(() -> copyManager().copyOut(statement));
        return lastCopyOut;
    }

    /** Runs one or more statements in one round trip, and returns how many rows the first one changed. */
    public long execute(String sql) {
        requireOpen();
        return call(() -> {
            try (Statement statement = connection.createStatement()) {
                statement.setEscapeProcessing(false);
                statement.execute(sql);
                return statement.getLargeUpdateCount();
            }
        });
    }

    public void each(String sql, RowVisitor visitor, Object... parameters) {
        requireOpen();
        try (Statement statement =
                        parameters.length == 0 ? connection.createStatement() : connection.prepareStatement(sql);
                ResultSet rows = query(statement, sql, parameters)) {
            while (rows.next()) {
                visitor.visit(rows);
            }
        } catch (SQLException e) {
            throw DatabaseFailure.of(endpoint, e);
        }
    }

    private static ResultSet query(Statement statement, String sql, Object[] parameters) throws SQLException {
        if (statement instanceof PreparedStatement prepared) {
            for (int index = 0; index < parameters.length; index++) {
                prepared.setObject(index + 1, parameters[index]);
            }
            return prepared.executeQuery();
        }
        statement.setEscapeProcessing(false);
        return statement.executeQuery(sql);
    }

    public <T> List<T> list(String sql, RowMapper<T> mapper, Object... parameters) {
        List<T> values = new ArrayList<>();
        each(sql, row -> values.add(mapper.map(row)), parameters);
        return values;
    }

    /** The first row's value; empty when there is no row, or the value is null. */
    public <T> Optional<T> first(String sql, RowMapper<T> mapper, Object... parameters) {
        List<T> values = list(sql, mapper, parameters);
        return values.isEmpty() ? Optional.empty() : Optional.ofNullable(values.get(0));
    }

    public List<String> texts(String sql, Object... parameters) {
        return list(sql, row -> row.getString(1), parameters);
    }

    public String text(String sql, Object... parameters) {
        return texts(sql, parameters).get(0);
    }

    public long number(String sql, Object... parameters) {
        return list(sql, row -> row.getLong(1), parameters).get(0);
    }

    public boolean holds(String sql, Object... parameters) {
        return list(sql, row -> row.getBoolean(1), parameters).get(0);
    }

    /** The rows of a query as lines of COPY text, one at a time and then null. Read them all before the next statement. */
    public Supplier<@Nullable String> lines(String query) {
        CopyOut copy = copyOut("COPY (" + query + ") TO STDOUT");
        return () -> call(() -> Optional.ofNullable(copy.readFromCopy()))
                .map(line -> new String(line, 0, line.length - 1, UTF_8))
                .orElse(null);
    }

    /** Does the work whole or not at all. Inside a transaction, a failure leaves that transaction usable. */
    public <T> T attempt(Supplier<T> work) {
        return enclose("", work, true);
    }

    /** Does work that changes nothing, under {@code SET LOCAL} settings that end with it. */
    public <T> T reading(String settings, Supplier<T> work) {
        return enclose(settings, work, false);
    }

    private <T> T enclose(String settings, Supplier<T> work, boolean keep) {
        boolean nested = driverConnection().getTransactionState() != TransactionState.IDLE;
        String rollback = nested ? "ROLLBACK TO attempt; RELEASE attempt" : "ROLLBACK";
        execute((nested ? "SAVEPOINT attempt;" : "BEGIN;") + settings);
        T result;
        try {
            result = work.get();
        } catch (RuntimeException e) {
            try {
                execute(rollback);
            } catch (DatabaseFailure alsoLost) {
                e.addSuppressed(alsoLost);
            }
            throw e;
        }
        execute(!keep ? rollback : nested ? "RELEASE attempt" : "COMMIT");
        return result;
    }

    /** {@link #attempt} for work with no result. */
    public void transaction(Runnable work) {
        attempt(() -> {
            work.run();
            return true;
        });
    }

    /** Does the work where names mean what they do for this role in psql. */
    public <T> T withUsersSearchPath(Supplier<T> work) {
        return reading("SET LOCAL search_path TO DEFAULT", work);
    }

    /** Asks the server to stop the running statement, and cuts the connection. Safe from any thread, and mid-COPY. */
    public void abort() {
        OPEN.remove(this);
        try {
            try {
                connection.unwrap(PGConnection.class).cancelQuery();
            } finally {
                connection.abort(Runnable::run);
            }
        } catch (SQLException alreadyClosed) {
            // Which is all that was wanted.
        }
    }

    @Override
    public void close() {
        OPEN.remove(this);
        try {
            connection.close();
        } catch (SQLException alreadyLost) {
            // The server rolls back whatever was open.
        }
    }

    /** The driver would wait for ever for the end of a COPY that was given up. */
    private void requireOpen() {
        if (lastCopyOut != null && lastCopyOut.isActive()) {
            abort();
        }
        if (!OPEN.contains(this)) {
            throw DatabaseFailure.of(endpoint, new SQLException("The connection was closed.", "08003"));
        }
    }

    private <T> T call(Call<T> call) {
        try {
            return call.run();
        } catch (SQLException e) {
            throw DatabaseFailure.of(endpoint, e);
        }
    }
}
