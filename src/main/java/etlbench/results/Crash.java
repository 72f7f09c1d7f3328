package etlbench.results;

import org.jspecify.annotations.Nullable;

/**
 * What became of a method that was killed half-way and then run again.
 *
 * @param killedAt the share of the rows that had reached the target at the kill
 * @param rewritten the share of the rows that the second run wrote
 * @param reason what went wrong, or why there is no verdict; otherwise empty
 * @param log where the output of both runs is kept, if the second went wrong
 */
public record Crash(
        Verdict verdict,
        @Nullable Double killedAt,
        @Nullable Double rewritten,
        String reason,
        @Nullable String log) {
    /** Best first. */
    public enum Verdict {
        RESUMES,
        RESTARTS,
        STUCK,
        CORRUPTS,
        UNTESTED
    }

    public static Crash untested(String reason) {
        return new Crash(Verdict.UNTESTED, null, null, reason, null);
    }

    /** The evidence for the verdict. */
    public String detail() {
        return reason.isEmpty() && rewritten != null
                ? "the second run wrote " + Math.round(rewritten * 100) + "% of the rows"
                : reason;
    }

    @Override
    public String toString() {
        return detail().isEmpty() ? verdict.name() : verdict + " (" + detail() + ")";
    }
}
