package etlbench.harness;

import etlbench.harness.process.Measurement;
import etlbench.postgres.DatabaseFailure;
import etlbench.postgres.Endpoint;
import etlbench.postgres.Session;
import etlbench.postgres.Side;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** What the target server shows of a method's work in a scratch database, whatever the method says of it. */
final class TargetWatch {
    // Asking for a size would wait behind a TRUNCATE, so a locked table gives none.
    private static final String OVERHEADS = """
            SELECT oid, CASE WHEN oid IN (SELECT relation FROM pg_locks WHERE locktype = 'relation' AND mode = 'AccessExclusiveLock') THEN NULL
                WHEN relnamespace = 'pg_catalog'::regnamespace THEN pg_total_relation_size(oid) ELSE pg_indexes_size(oid) END
            FROM pg_class WHERE relkind = 'r' AND NOT relisshared""";

    private final Endpoint scratch;
    private Map<Long, Long> overheads = Map.of();
    private long bytes;
    private long peakBytes;
    private boolean sawIndexBuild;

    TargetWatch(Endpoint scratch) {
        this.scratch = scratch;
    }

    /** The size of the database now, without its indexes and its catalog. */
    long bytes() {
        try (Session session = open()) {
            return look(session);
        }
    }

    /** Runs the method, and kills it once {@link #bytes} reach the limit. */
    Measurement follow(TrialRunner.Stage stage, double limit) {
        try (Session session = open()) {
            return stage.run(() -> look(session) < limit);
        }
    }

    /** The size at the last look. */
    long lastBytes() {
        return bytes;
    }

    /** How much was seen earlier and is gone again, as a staging table is. */
    long vanishedBytes() {
        long now = bytes();
        return Math.max(0, peakBytes - now);
    }

    /** The rows inserted or updated so far in each table. A session reports them when it ends. */
    Map<Long, Long> writes() {
        try (Session session = open()) {
            // Before version 15 they pass through a collector, whose answers may be half a second old.
            if (session.version() < 15) {
                LockSupport.parkNanos(1_000_000_000);
            }
            Map<Long, Long> writes = new HashMap<>();
            session.each(
                    "SELECT relid, n_tup_ins + n_tup_upd FROM pg_stat_user_tables",
                    row -> writes.put(row.getLong(1), row.getLong(2)));
            return writes;
        }
    }

    private Session open() {
        Session session = Session.open(scratch, Side.TARGET);
        session.execute("SET lock_timeout = '10ms'");
        return session;
    }

    private long look(Session session) {
        try {
            Map<Long, Long> now = new HashMap<>();
            session.each(
                    OVERHEADS,
                    row -> now.put(
                            row.getLong(1),
                            row.getObject(2) == null ? overheads.getOrDefault(row.getLong(1), 0L) : row.getLong(2)));
            overheads = now;
            // A database's size takes in uncommitted and staged rows, and never waits.
            bytes = session.number("SELECT pg_database_size(current_database())")
                    - now.values().stream().mapToLong(Long::longValue).sum();
            // Until it is committed, a new index cannot be told from rows.
            sawIndexBuild |= session.holds(
                    "SELECT EXISTS (SELECT FROM pg_stat_progress_create_index WHERE datname = current_database())");
            peakBytes = sawIndexBuild ? peakBytes : Math.max(peakBytes, bytes);
        } catch (DatabaseFailure e) {
            // The method may lock or drop something in the middle of the query. The last answer will do.
            if (e.isTransient()) {
                throw e;
            }
        }
        return bytes;
    }
}
