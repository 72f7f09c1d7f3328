package etlbench.copy;

import etlbench.failure.Failure;
import etlbench.testing.Await;
import etlbench.testing.TestDatabase;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Work that goes on in another thread while a test acts as another session. */
final class Background {
    private final CompletableFuture<Void> future;

    Background(Runnable work) {
        future = CompletableFuture.runAsync(work, task -> new Thread(task, "background").start());
    }

    /** Returns once some session of this database waits for a lock. */
    Background untilItWaitsIn(TestDatabase database) {
        return until(database, "wait_event_type = 'Lock'");
    }

    /** Returns once some session of this database meets a condition on {@code pg_stat_activity}. */
    Background until(TestDatabase database, String condition) {
        Await.until(condition, () -> {
            if (future.isDone()) {
                join();
                throw new AssertionError("The work ended before " + condition);
            }
            return database.number(
                            "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND " + condition)
                    > 0;
        });
        return this;
    }

    boolean isDone() {
        return future.isDone();
    }

    /** Waits for the end. False if that was a failure for the user to read. */
    boolean succeeds() {
        try {
            join();
            return true;
        } catch (Failure e) {
            return false;
        }
    }

    /** Throws what the work threw. */
    void join() {
        Await.until("the work has ended", future::isDone);
        try {
            future.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
