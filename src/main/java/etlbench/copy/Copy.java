package etlbench.copy;

import etlbench.failure.Failure;
import etlbench.postgres.Retries;
import etlbench.progress.Progress;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * A migration. Exit without a failure means that the target's tables equal one snapshot of the source.
 *
 * @param fleet moves the rows in place of this process's own workers
 */
public record Copy(CopyRequest request, Optional<Fleet> fleet, Progress progress) {
    public Copy(CopyRequest request, Progress progress) {
        this(request, Optional.empty(), progress);
    }
    /** Runs every check, and changes nothing. */
    public Plan plan() {
        try (Attempt attempt = new Attempt(request, fleet, progress)) {
            return attempt.prepare(false, new Gauge(progress, request.bytesPerSecond()))
                    .plan();
        }
    }

    /** @param consent shown the first plan before anything is changed; it throws to refuse */
    public Summary run(Consumer<Plan> consent) {
        Gauge gauge = new Gauge(progress, request.bytesPerSecond());
        boolean planned = false;
        boolean touched = false;
        Retries retries = new Retries(progress);
        while (true) {
            long rangesBefore = gauge.finishedRanges();
            Stages stages = null;
            try (Attempt attempt = new Attempt(request, fleet, progress)) {
                stages = attempt.prepare(true, gauge);
                if (!planned) {
                    consent.accept(stages.plan());
                }
                planned = true;
                return stages.run(gauge);
            } catch (Failure e) {
                touched |= stages != null && stages.touchedTarget();
                if (!retries.waitAfter(e, planned, gauge.finishedRanges() > rangesBefore)) {
                    throw touched ? stopped(e.getMessage(), e) : e;
                }
            }
        }
    }

    private static Failure stopped(String message, Throwable cause) {
        return Failure.failed(
                message + "\nThe copy is unfinished. The same command continues it, and adding --abandon undoes it.",
                cause);
    }
}
