package etlbench.copy;

import static java.util.stream.Collectors.joining;

import etlbench.failure.Failure;
import etlbench.postgres.DatabaseFailure;
import etlbench.postgres.Retries;
import etlbench.progress.Progress;
import etlbench.swap.Swap;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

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
        boolean swaps = true;
        Stages.State state = Stages.State.UNCHANGED;
        Retries retries = new Retries(progress);
        while (true) {
            long rangesBefore = gauge.finishedRanges();
            Stages stages = null;
            try (Attempt attempt = new Attempt(request, fleet, progress)) {
                stages = attempt.prepare(true, gauge);
                Plan plan = stages.plan();
                if (!planned) {
                    consent.accept(plan);
                }
                planned = true;
                Summary summary = stages.run(swaps);
                state = Stages.State.CHANGED;
                if (!request.mode().mirrors() || summary.differences().isEmpty()) {
                    return summary;
                }
                if (!plan.resumes() || plan.changes().atomic()) {
                    throw notMirrored(summary);
                }
                // That attempt only finished what an earlier copy had planned. The mirror has yet to be agreed to.
                planned = false;
            } catch (Swap.Unfaithful e) {
                progress.note(e.getMessage() + " Their rows are replaced in place.");
                swaps = false;
            } catch (Failure e) {
                state = stages == null || stages.state() == Stages.State.UNCHANGED ? state : stages.state();
                if (!retries.waitAfter(e, planned, gauge.finishedRanges() > rangesBefore)) {
                    throw explained(e, state, Optional.ofNullable(stages).map(Stages::plan));
                }
            }
        }
    }

    private static Failure notMirrored(Summary summary) {
        return Failure.failed("The rows are copied, but these definitions still differ from the source's:"
                + Stream.concat(summary.differences().stream(), summary.notes().stream())
                        .map(line -> "\n  - " + line)
                        .collect(joining()));
    }

    /**
     * With what the failure leaves behind.
     *
     * @param plan empty if the attempt did not get that far
     */
    private Failure explained(Failure failure, Stages.State state, Optional<Plan> plan) {
        String message = (failure instanceof DatabaseFailure database
                        ? database.withKey().getMessage() + advice(database)
                        : failure.getMessage())
                + plan.map(started -> started.eventTriggers().advice()).orElse("");
        // A session that was lost may have been lost while it committed.
        boolean lost = failure instanceof DatabaseFailure database && (database.is("08") || database.is("57"));
        if (state == Stages.State.UNFINISHED) {
            boolean intact = !lost && plan.isPresent() && plan.get().changes().atomic();
            return Failure.failed(
                    message + "\nThe copy is unfinished" + (intact ? ", and the old rows are as they were" : "")
                            + ". The same command continues it once the cause is gone, and adding --abandon undoes it.",
                    failure);
        }
        if (state == Stages.State.CHANGED) {
            return Failure.failed(message, failure);
        }
        return plan.isEmpty() || lost || failure.category() == Failure.Category.REFUSED
                ? failure
                : Failure.refused("Nothing was changed. " + message, failure);
    }

    private String advice(DatabaseFailure failure) {
        if (failure.breaksForeignKey()) {
            return " Select the rows of both tables, or change that row first.";
        }
        return failure.isDuplicate()
                        && request.selection().where().isPresent()
                        && request.mode() != CopyRequest.Mode.REFUSE
                ? " If the target's row with that key is outside --where, it is never changed: widen the condition."
                : "";
    }
}
