package etlbench.postgres;

import static etlbench.postgres.Sql.literal;

import etlbench.failure.Failure;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;

/**
 * Other sessions queue behind a lock request that waits. So our requests give up after a moment, let the queue through,
 * and try again.
 */
public final class LockWaits {
    /** Longer than the second after which autovacuum gives way. */
    public static final String LIMIT = "SET LOCAL lock_timeout = '2s'";

    // Shorter than the usual deadlock_timeout, so that in a deadlock we give way before the server ends the other side.
    private static final String TIME_FOR_STRONG_LOCKS = "800ms";
    private static final String TIME_FOR_AUTOVACUUM = "3s";
    private static final long FIRST_PAUSE_MILLISECONDS = 250;
    private static final long LONGEST_PAUSE_MILLISECONDS = 8000;

    // LOCK TABLE would also lock all that a view reads. Giving a view to its owner changes nothing, and locks only it.
    private static final String LOCKING_VIEWS = """
            DECLARE statement text;
            BEGIN
                FOR statement IN SELECT format('ALTER TABLE %%s OWNER TO %%s', oid::regclass, relowner::regrole)
                                 FROM pg_catalog.pg_class WHERE oid = ANY (%s) LOOP
                    EXECUTE statement;
                END LOOP;
                %s;
            END""";

    /** Whom a lock keeps out. */
    public enum Mode {
        WRITERS("SHARE ROW EXCLUSIVE"),
        EVERYONE("ACCESS EXCLUSIVE");

        private final String sql;

        Mode(String sql) {
            this.sql = sql;
        }
    }

    private LockWaits() {}

    /**
     * Does the work as one transaction, as often as it takes to get its locks. Inside a transaction it tries once, since
     * only the outer one can let go of all that it holds.
     */
    public static <T> T attempt(Session session, Supplier<T> work) {
        return session.isInTransaction() ? once(session, work) : retrying(session, work);
    }

    /** {@link #attempt} for work with no result. */
    public static void transaction(Session session, Runnable work) {
        attempt(session, () -> {
            work.run();
            return true;
        });
    }

    /** The same, but it also tries again inside a transaction, which must hold no lock that others need. */
    public static <T> T retrying(Session session, Supplier<T> work) {
        for (long pause = FIRST_PAUSE_MILLISECONDS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLISECONDS)) {
            try {
                return once(session, work);
            } catch (DatabaseFailure e) {
                if (!e.isLockConflict() || Session.areAborted()) {
                    throw e;
                }
            }
            try {
                Thread.sleep(pause);
            } catch (InterruptedException e) {
                throw Failure.interrupted(e);
            }
        }
    }

    private static <T> T once(Session session, Supplier<T> work) {
        return session.attempt(() -> {
            session.defer(LIMIT);
            return work.get();
        });
    }

    /** Locks tables, each as it would follow FROM, inside one of these transactions. One time limit covers them all. */
    public static void lock(Session session, Collection<String> tables, Mode mode) {
        lock(session, List.of(), tables, mode);
    }

    /** @param views by OID. Their readers lock them before the tables, and so do we. */
    public static void lock(Session session, Collection<Long> views, Collection<String> tables, Mode mode) {
        if (tables.isEmpty()) {
            return;
        }
        String lock = "LOCK TABLE " + String.join(", ", tables) + " IN ";
        // This mode waits autovacuum out, and holds up no reader or writer meanwhile.
        within(session, TIME_FOR_AUTOVACUUM, lock + "SHARE UPDATE EXCLUSIVE MODE");
        String strong = lock + mode.sql + " MODE";
        within(
                session,
                TIME_FOR_STRONG_LOCKS,
                views.isEmpty() ? strong : "DO " + literal(LOCKING_VIEWS.formatted(Sql.oids(views), strong)));
    }

    private static void within(Session session, String time, String statement) {
        // PostgreSQL 12 starts its clock only with a new round trip.
        session.execute("SET LOCAL statement_timeout = '" + time + "'");
        try {
            session.execute(statement + "; SET LOCAL statement_timeout = 0");
        } catch (DatabaseFailure e) {
            throw e.is("57014")
                    ? DatabaseFailure.of(session.endpoint(), new SQLException("Tables are in use.", "55P03", e))
                    : e;
        }
    }
}
