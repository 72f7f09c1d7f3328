package etlbench.swap;

import etlbench.postgres.Session;
import etlbench.postgres.Sql;
import etlbench.progress.Progress;
import java.util.List;

/**
 * The transactions whose snapshots may be older than the rows of the copies. After a swap they would find the tables
 * empty, so the swap waits for them, as CREATE INDEX CONCURRENTLY does.
 */
public final class OlderSnapshots {
    // Autovacuum has no user.
    private static final String OPEN = """
            SELECT virtualxid, pid FROM pg_locks JOIN pg_stat_activity USING (pid)
            WHERE locktype = 'virtualxid' AND mode = 'ExclusiveLock' AND datname = current_database() AND pid <> pg_backend_pid()
              AND usesysid IS NOT NULL AND backend_xmin IS NOT NULL""";
    private static final int CHECKS_BEFORE_NOTE = 20;

    private record Holder(String transaction, int process) {}

    private final Session target;
    private List<Holder> holders;

    /** Call it once the last row of the copies has been committed. */
    public OlderSnapshots(Session target) {
        this.target = target;
        this.holders = find("");
    }

    /** It holds no lock meanwhile. */
    public void await(Progress progress) {
        for (int checks = 1; !holders.isEmpty(); checks++) {
            if (checks == CHECKS_BEFORE_NOTE) {
                progress.note("The swap is waiting for process "
                        + holders.get(0).process() + " on the target, whose snapshot is older than the new rows.");
            }
            target.execute("SELECT pg_sleep(0.05)");
            holders = find(" AND virtualxid = ANY ("
                    + Sql.texts(holders.stream().map(Holder::transaction).toList()) + ")");
        }
    }

    private List<Holder> find(String condition) {
        return target.list(OPEN + condition, row -> new Holder(row.getString(1), row.getInt(2)));
    }
}
