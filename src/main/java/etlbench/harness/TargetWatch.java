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
    // A database's size takes in uncommitted and staged rows. Asking for a table's would wait behind a TRUNCATE.
    private static final String ROW_BYTES = """
            SELECT pg_database_size(current_database()) - sum(CASE WHEN locked THEN 0
                       WHEN relnamespace = 'pg_catalog'::regnamespace THEN pg_total_relation_size(oid) ELSE pg_indexes_size(oid) END),
                   EXISTS (SELECT FROM pg_stat_progress_create_index WHERE datname = current_database()),
                   bool_or(locked AND relhasindex)
            FROM (SELECT *, oid IN (SELECT relation FROM pg_locks WHERE locktype = 'relation' AND mode = 'AccessExclusiveLock') AS locked
                  FROM pg_class WHERE relkind = 'r' AND NOT relisshared) tables""";

    private final Endpoint scratch;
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
        return peakBytes - now;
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
        return Session.open(scratch, Side.TARGET);
    }

    private long look(Session session) {
        try {
            session.reading(
                    "SET LOCAL lock_timeout = '10ms'",
                    () -> session.first(ROW_BYTES, row -> {
                        bytes = row.getLong(1);
                        // An index cannot be told from rows until it is committed, nor while its table is locked.
                        sawIndexBuild |= row.getBoolean(2);
                        peakBytes = sawIndexBuild || row.getBoolean(3) ? peakBytes : Math.max(peakBytes, bytes);
                        return bytes;
                    }));
        } catch (DatabaseFailure e) {
            // The method may lock or drop something in the middle of the query. The last answer will do.
            if (e.isTransient()) {
                throw e;
            }
        }
        return bytes;
    }
}
