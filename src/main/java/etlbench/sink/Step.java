package etlbench.sink;

import org.jspecify.annotations.Nullable;

/**
 * DDL that a job still owes the target.
 *
 * @param subject what it is about, for messages
 * @param fallback what to run instead if the rows or the role's rights do not allow it; null if it must succeed
 * @param undo what reverses it, if the job is abandoned
 */
public record Step(
        Phase phase,
        String subject,
        String sql,
        @Nullable String fallback,
        @Nullable String undo) {
    /** In the order in which they run. */
    public enum Phase {
        /** Objects that the target lacks, before any row. */
        DEFINE,
        INDEX,
        CONSTRAINT,
        ATTACH,
        FOREIGN_KEY,
        VALIDATE,
        /** Triggers and rules are switched back on, in the transaction that ends the job. */
        ENABLE,
        /** The grants and policies of what the job made. This and the next two share that transaction. */
        FINISH,
        EVENT_TRIGGER,
        /** The database's own settings. */
        SETTING,
        /** Only if the job is abandoned, and in reverse. */
        UNDO
    }

    public Step(Phase phase, String subject, String sql) {
        this(phase, subject, sql, null, null);
    }

    /** The same DDL, which now must succeed and is never undone. */
    public Step strict() {
        return new Step(phase, subject, sql);
    }
}
