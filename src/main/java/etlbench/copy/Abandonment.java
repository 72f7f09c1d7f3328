package etlbench.copy;

import etlbench.failure.Failure;
import etlbench.postgres.Endpoint;
import etlbench.postgres.LockWaits;
import etlbench.postgres.ReplicaRole;
import etlbench.postgres.Session;
import etlbench.postgres.Side;
import etlbench.progress.Progress;
import etlbench.sink.Ledger;
import etlbench.verify.Selection;
import java.util.List;
import java.util.Optional;

/** Undoes a copy that stopped. It needs only the target. */
public record Abandonment(Endpoint endpoint, Selection selection, Progress progress) {
    /** Returns what could not be undone, or nothing at all if there was no such copy. */
    public Optional<List<String>> run() {
        Ledger ledger = new Ledger(selection.toString());
        try (Session control = Session.open(endpoint, Side.TARGET);
                Session target = Session.open(endpoint, Side.TARGET)) {
            ledger.lock(control);
            ledger.enlist(target);
            if (!ledger.exists(target)) {
                Failure.refuseIfAny(
                        "No copy of " + selection + " is unfinished. Pass the selection of the one to undo",
                        Ledger.all(target).stream().map(Ledger::job).toList());
                return Optional.empty();
            }
            // Keeps the target's event triggers from firing, where the role may.
            ReplicaRole.enter(target);
            BlockingWatch watch = new BlockingWatch(
                    endpoint, Side.TARGET, "ARRAY[" + target.facts().process() + "]", progress);
            try (watch) {
                if (ledger.hasCopies(target)) {
                    LockWaits.transaction(target, () -> TableCopies.drop(target, ledger));
                }
                return Optional.of(new Undo(ledger, target, progress).run());
            }
        }
    }
}
