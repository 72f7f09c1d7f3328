package etlbench.postgres;

import etlbench.failure.Failure;
import etlbench.progress.Progress;

/** Decides whether a job that has lost its server tries again, and waits before it does. */
public final class Retries {
    /** The waits between attempts that get nowhere: about two minutes, which a restart or a failover fits into. */
    private static final int[] BACKOFF_SECONDS = {0, 1, 2, 4, 8, 15, 30, 30, 30};

    private final Progress progress;
    private int failures;

    public Retries(Progress progress) {
        this.progress = progress;
    }

    /**
     * Returns false if the job should give up.
     *
     * @param underWay whether any attempt has got as far as starting the work
     * @param advanced whether the one that failed had committed something
     */
    public boolean waitAfter(Failure failure, boolean underWay, boolean advanced) {
        failures = advanced ? 0 : failures;
        if (!isWorthRetrying(failure, underWay || failures > 0) || failures == BACKOFF_SECONDS.length) {
            return false;
        }
        int seconds = BACKOFF_SECONDS[failures++];
        progress.note(failure.getMessage() + (seconds == 0 ? " Trying again." : " Trying again in " + seconds + " s."));
        try {
            Thread.sleep(seconds * 1000L);
        } catch (InterruptedException e) {
            throw Failure.interrupted(e);
        }
        return true;
    }

    /** A server that cannot be reached at the start is a mistake in the settings, not a dropped connection. */
    private static boolean isWorthRetrying(Failure failure, boolean underWay) {
        if (Thread.currentThread().isInterrupted() || Session.areAborted()) {
            return false;
        }
        if (failure instanceof DatabaseFailure database) {
            return database.isTransient() && (underWay || failure.category() == Failure.Category.FAILED);
        }
        // The server may not have noticed yet that our own last session is gone.
        return underWay && failure.getCause() instanceof DatabaseFailure cause && cause.is("55P03");
    }
}
