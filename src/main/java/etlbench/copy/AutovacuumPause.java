package etlbench.copy;

import etlbench.postgres.DatabaseFailure;
import etlbench.postgres.Session;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Keeps autovacuum off growing tables. It would scan one again and again, and then hold up each index for a second, but
 * it passes a locked one by. That only saves time, so the lock is not insisted on, and goes as soon as anyone waits for
 * it: the workers would queue behind them for ever, in a deadlock that the server cannot see.
 */
final class AutovacuumPause implements AutoCloseable {
    private static final String IS_IN_THE_WAY = "SELECT EXISTS (SELECT FROM pg_locks WHERE locktype = 'relation'"
            + " AND pg_backend_pid() = ANY (CASE WHEN NOT granted THEN pg_blocking_pids(pid) END))";

    private final Session session;
    private final CountDownLatch closed = new CountDownLatch(1);
    private boolean locked;

    /** @param session idle, and not for other use until this closes */
    AutovacuumPause(Session session, List<String> tables) {
        this.session = session;
        if (!tables.isEmpty() && lock(tables)) {
            locked = true;
            Thread thread = new Thread(this::watch, "autovacuum pause");
            thread.setDaemon(true);
            thread.start();
        }
    }

    private boolean lock(List<String> tables) {
        try {
            // An autovacuum that is under way gives in after a second, unless it is one that cannot wait.
            session.execute("BEGIN; SET LOCAL lock_timeout = '3s'; LOCK TABLE " + String.join(", ", tables)
                    + " IN SHARE UPDATE EXCLUSIVE MODE; SET LOCAL lock_timeout = 0");
            return true;
        } catch (DatabaseFailure e) {
            // An owner that may only append to its table may not lock it so.
            if (!e.is("55P03") && !e.is("42501")) {
                throw e;
            }
            session.execute("ROLLBACK");
            return false;
        }
    }

    private void watch() {
        try {
            while (!closed.await(1, TimeUnit.SECONDS)) {
                giveWay();
            }
        } catch (DatabaseFailure | InterruptedException e) {
            // A failure frees the lock, and closing reports a lost session.
        }
    }

    private synchronized void giveWay() {
        if (locked && session.holds(IS_IN_THE_WAY)) {
            unlock();
        }
    }

    private synchronized void unlock() {
        if (locked) {
            locked = false;
            session.execute("ROLLBACK");
        }
    }

    @Override
    public void close() {
        closed.countDown();
        unlock();
    }
}
