package etlbench.harness;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import etlbench.postgres.Connector;
import etlbench.postgres.DatabaseFailure;
import etlbench.postgres.Endpoint;
import etlbench.postgres.Session;
import etlbench.postgres.Side;
import etlbench.postgres.Sql;
import etlbench.results.Results;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.postgresql.ds.PGSimpleDataSource;

/** One of the two servers, as the harness itself talks to it. */
final class Server implements AutoCloseable {
    private static final List<String> REPORTED_SETTINGS = List.of(
            "fsync",
            "synchronous_commit",
            "full_page_writes",
            "wal_level",
            "wal_compression",
            "max_wal_size",
            "data_checksums",
            "shared_buffers",
            "maintenance_work_mem",
            "max_parallel_maintenance_workers",
            "autovacuum",
            "server_encoding",
            "ssl");

    private final Endpoint endpoint;
    private final HikariDataSource pool;

    Server(Endpoint endpoint, Side side) {
        this.endpoint = endpoint;
        HikariConfig config = new HikariConfig();
        config.setPoolName(side.toString());
        config.setMaximumPoolSize(2);
        config.setMinimumIdle(0);
        config.setDataSource(new PGSimpleDataSource() {
            @Override
            public Connection getConnection() {
                return Connector.connect(endpoint, side, Map.of());
            }
        });
        // The pool would retry a wrong password for a second, and then wrap the message.
        Session.open(endpoint, side).close();
        config.setInitializationFailTimeout(-1);
        this.pool = new HikariDataSource(config);
    }

    Endpoint endpoint() {
        return endpoint;
    }

    <T> T ask(Function<Session, T> question) {
        try {
            Connection connection = pool.getConnection();
            try (Session session = new Session(endpoint, connection)) {
                try {
                    return question.apply(session);
                } catch (DatabaseFailure e) {
                    // It may have been cut off without the pool's knowledge.
                    pool.evictConnection(connection);
                    throw e;
                }
            }
        } catch (SQLException e) {
            throw DatabaseFailure.of(endpoint, e);
        }
    }

    void execute(String sql) {
        ask(session -> session.execute(sql));
    }

    /** For what managed servers and ordinary roles may not have. */
    <T> Optional<T> askIfAllowed(Function<Session, T> question) {
        try {
            return Optional.of(ask(question));
        } catch (DatabaseFailure e) {
            if (e.isTransient()) {
                throw e;
            }
            return Optional.empty();
        }
    }

    /** Ends the sessions that meet a condition on {@code pg_stat_activity}, and waits until they are gone. */
    void endSessions(String condition) {
        String sessions =
                " FROM pg_stat_activity WHERE usename = current_user AND pid <> pg_backend_pid() AND " + condition;
        for (int attempt = 0; attempt < 3000; attempt++) {
            if (ask(session -> session.number("SELECT count(pg_terminate_backend(pid))" + sessions)) == 0) {
                return;
            }
            LockSupport.parkNanos(20_000_000);
        }
    }

    Results.Server describe() {
        return ask(session -> {
            Map<String, String> settings = new LinkedHashMap<>();
            // A managed server may lack a setting, or hide it. Our sessions raise synchronous_commit, and a plugin's do
            // not.
            session.each(
                    "SELECT name, CASE name WHEN 'synchronous_commit' THEN reset_val ELSE current_setting(name) END FROM unnest("
                            + Sql.texts(REPORTED_SETTINGS)
                            + ") WITH ORDINALITY wanted(name, place) JOIN pg_settings USING (name) ORDER BY place",
                    row -> settings.put(row.getString(1), row.getString(2)));
            return new Results.Server(endpoint.toString(), session.text("SHOW server_version"), settings);
        });
    }

    @Override
    public void close() {
        pool.close();
    }
}
