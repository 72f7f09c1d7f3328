package etlbench.copy;

import etlbench.failure.Failure;
import etlbench.postgres.DatabaseFailure;
import etlbench.postgres.LockWaits;
import etlbench.postgres.Session;
import etlbench.postgres.Sql;
import etlbench.sink.Ledger;
import etlbench.sink.Step;
import etlbench.sink.Steps;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.postgresql.util.PSQLException;

/** Puts back every definition that an abandoned copy had set aside, exactly as it was, or fails. */
record Restoration(Ledger ledger, Session target, CreatedObjects created) {
    // The steps of the other phases only complete what these begin.
    private static final Set<Step.Phase> DEFINING =
            EnumSet.of(Step.Phase.INDEX, Step.Phase.FOREIGN_KEY, Step.Phase.ENABLE);

    /** A step may still fail here if its table is about to be dropped. Returns lines for the summary. */
    List<String> beforeDropping() {
        List<String> notes = run(created::areNamedBy);
        List<Step> strengthening = target.list(
                Sql.script(Restoration.class, "weakened-keys").replace(":ledger", ledger.schema()),
                row -> new Step(Step.Phase.valueOf(row.getString(1)), row.getString(2), row.getString(3)));
        new Steps(ledger).add(target, strengthening);
        notes.addAll(run(created::areNamedBy));
        return notes;
    }

    /** For the tables that could not be dropped after all. */
    List<String> afterDropping() {
        return run(step -> false);
    }

    private List<String> run(Predicate<Step> mayWait) {
        Steps steps = new Steps(ledger);
        List<String> notes = new ArrayList<>();
        List<String> faults = new ArrayList<>();
        for (List<Steps.Owed> phase : steps.owed(target, EnumSet.range(Step.Phase.INDEX, Step.Phase.ENABLE))
                .values()) {
            for (Steps.Owed owed : phase) {
                Step step = owed.step();
                try {
                    LockWaits.attempt(target, () -> steps.runStrictly(target, owed))
                            .forEach(note -> notes.add(note + ". It was: " + step.sql()));
                } catch (DatabaseFailure e) {
                    if (e.isTransient() || e.isLockConflict() || target.isInFailedTransaction()) {
                        throw e;
                    }
                    if (isAboutSomethingGone(e, step)) {
                        target.execute(steps.removal(owed));
                        if (DEFINING.contains(step.phase()) && !created.areNamedBy(step)) {
                            notes.add(e.getMessage() + ". This was not run: " + step.sql());
                        }
                    } else if (!mayWait.test(step)) {
                        faults.add("\n  - " + e.getMessage() + "\n    Owed: " + step.sql());
                    }
                }
            }
        }
        if (!faults.isEmpty()) {
            throw Failure.failed("The copy is not undone, since these definitions cannot be put back:"
                    + String.join("", faults)
                    + "\nThe ledger " + ledger.schema() + " still holds them."
                    + " Correct the cause and run --abandon again, or finish the copy with its own command."
                    + " To do without a definition, delete its rows from " + ledger.schema() + ".step.");
        }
        return notes;
    }

    /** Whether someone has dropped the step's table, or the trigger or rule that it switches on. */
    private static boolean isAboutSomethingGone(DatabaseFailure failure, Step step) {
        boolean switchesOn = step.phase() == Step.Phase.ENABLE && step.sql().startsWith("ALTER TABLE ONLY ");
        return (failure.is("42P01") || failure.is("3F000") || (switchesOn && failure.is("42704")))
                && !aroseInAFunction(failure);
    }

    /** A function in a check or an index may miss a table too, and then the definition is still owed. */
    private static boolean aroseInAFunction(DatabaseFailure failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof PSQLException error && error.getServerErrorMessage() != null) {
                return error.getServerErrorMessage().getWhere() != null;
            }
        }
        return false;
    }
}
