package etlbench.copy;

import etlbench.failure.Failure;
import etlbench.postgres.DatabaseFailure;
import etlbench.postgres.Session;
import etlbench.progress.Progress;
import java.util.function.Consumer;

/** A migration. Exit without a failure means that the target's tables equal one snapshot of the source. */
public record Copy(CopyRequest request, Progress progress) {
    /** The waits between attempts that get nowhere: about two minutes, which a restart or a failover fits into. */
    private static final int[] BACKOFF_SECONDS = {0, 1, 2, 4, 8, 15, 30, 30, 30};

    /** Runs every check, and changes nothing. */
    public Plan plan() {
        try (Attempt attempt = new Attempt(request, progress)) {
            return attempt.prepare(false).plan();
        }
    }

    /** @param consent shown the first plan before anything is changed; it throws to refuse */
    public Summary run(Consumer<Plan> consent) {
        Gauge gauge = new Gauge(progress, request.bytesPerSecond());
        boolean planned = false;
        boolean touched = false;
        int failures = 0;
        while (true) {
            long rangesBefore = gauge.finishedRanges();
            Stages stages = null;
            try (Attempt attempt = new Attempt(request, progress)) {
                stages = attempt.prepare(true);
                if (!planned) {
                    consent.accept(stages.plan());
                }
                planned = true;
                return stages.run(gauge);
            } catch (Failure e) {
                touched |= stages != null && stages.touchedTarget();

                failures = gauge.finishedRanges() > rangesBefore ? 0 : failures;
                if (!isWorthRetrying(e, planned || failures > 0) || failures == BACKOFF_SECONDS.length) {
                    throw touched ? stopped(e.getMessage(), e) : e;
                }
                pause(e, BACKOFF_SECONDS[failures++]);
            }
        }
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

    private void pause(Failure cause, int seconds) {
        progress.note(cause.getMessage() + (seconds == 0 ? " Trying again." : " Trying again in " + seconds + " s."));
        try {
            Thread.sleep(seconds * 1000L);
        } catch (InterruptedException e) {
            throw Failure.interrupted(e);
        }
    }

    private static Failure stopped(String message, Throwable cause) {
        return Failure.failed(
                message + "\nThe copy is unfinished. The same command continues it, and adding --abandon undoes it.",
                cause);
    }
}
