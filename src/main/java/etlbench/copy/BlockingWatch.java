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

/** Tells the user when a session on the source waits for the copy's locks. */
final class BlockingWatch implements AutoCloseable {
    private static final long INTERVAL_MILLISECONDS = 1000;

    // Only the holder of the snapshot need be looked for: it has every lock that a worker has.
    private static final String WAITING = """
            SELECT DISTINCT format('The copy is blocking process %s (%s) on the source, which waits to lock %s. It will until the rows have been read.',
                                   pid, usename, relation::regclass)
            FROM pg_locks JOIN pg_stat_activity USING (pid) WHERE NOT granted AND ? = ANY (pg_blocking_pids(pid))""";

    private final CountDownLatch closed = new CountDownLatch(1);

    BlockingWatch(Session holder, Progress progress) {
        int pid = (int) holder.number("SELECT pg_backend_pid()");
        Thread thread = new Thread(() -> watch(holder.endpoint(), pid, progress), "blocking watch");
        thread.setDaemon(true);
        thread.start();
    }

    private void watch(Endpoint source, int holder, Progress progress) {
        Set<String> told = new HashSet<>();
        if (endsSoon()) {
            return;
        }
        try (Session session = Session.open(source, Side.SOURCE)) {
            do {
                session.texts(WAITING, holder).stream().filter(told::add).forEach(progress::note);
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
