package etlbench.copy;

import etlbench.failure.Failure;
import etlbench.postgres.Endpoint;
import etlbench.postgres.Session;
import etlbench.postgres.Side;
import etlbench.progress.Progress;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Tells the user when the copy and someone else's session on one server wait for each other's locks. */
final class BlockingWatch implements AutoCloseable {
    private static final long INTERVAL_MILLISECONDS = 1000;

    private static final String WAITS = """
            SELECT DISTINCT CASE WHEN l.pid = ANY (%1$s)
                THEN format('The copy is waiting for process %%s (%%s) on the %2$s, which has a lock on %%s.', blocker, a.usename, relation::regclass)
                ELSE format('The copy is blocking process %%s (%%s) on the %2$s, which waits to lock %%s.', l.pid, a.usename, relation::regclass) END
            FROM pg_locks l CROSS JOIN unnest(CASE WHEN NOT granted THEN pg_blocking_pids(l.pid) END) blocker
            JOIN pg_stat_activity a ON a.pid IN (l.pid, blocker) AND a.pid <> ALL (%1$s)
            WHERE relation IS NOT NULL AND (l.pid = ANY (%1$s)) <> (blocker = ANY (%1$s))""";

    private final CountDownLatch closed = new CountDownLatch(1);

    /** @param ours an SQL array of the processes of the copy's sessions on that side */
    BlockingWatch(Endpoint endpoint, Side side, String ours, Progress progress) {
        Thread thread =
                new Thread(() -> watch(endpoint, side, WAITS.formatted(ours, side), progress), "blocking watch");
        thread.setDaemon(true);
        thread.start();
    }

    private void watch(Endpoint endpoint, Side side, String query, Progress progress) {
        Set<String> told = new HashSet<>();
        if (endsSoon()) {
            return;
        }
        try (Session session = Session.open(endpoint, side)) {
            do {
                for (String line : session.texts(query)) {
                    if (told.add(line)) {
                        progress.note(line);
                    }
                }
            } while (!endsSoon());
        } catch (Failure e) {
            // The copy needs no watcher, and reports a lost server itself.
        }
    }

    private boolean endsSoon() {
        try {
            return closed.await(INTERVAL_MILLISECONDS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            return true;
        }
    }

    @Override
    public void close() {
        closed.countDown();
    }
}
