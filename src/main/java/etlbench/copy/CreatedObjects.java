package etlbench.copy;

import static etlbench.postgres.Sql.literal;

import etlbench.postgres.Batches;
import etlbench.postgres.DatabaseFailure;
import etlbench.postgres.LockWaits;
import etlbench.postgres.Session;
import etlbench.postgres.Sql;
import etlbench.sink.Ledger;
import etlbench.sink.SetAside;
import etlbench.sink.Step;
import etlbench.sink.Steps;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The schema objects that an unfinished copy has created, as its ledger's undo steps list them. */
final class CreatedObjects {
    // As Identity.dropping() writes it, and as released ledgers hold it.
    private static final String DROP_TABLE = "DROP table ";
    private static final int KEYS_PER_TRANSACTION = 200;

    private final Session target;
    private final List<Step> drops = new ArrayList<>();

    CreatedObjects(Ledger ledger, Session target) {
        this.target = target;
        new Steps(ledger)
                .owed(target, Step.Phase.UNDO).stream()
                        .map(Steps.Owed::step)
                        .filter(step -> !CreatedLargeObjects.areUndoneBy(step))
                        .forEach(drops::add);
        Collections.reverse(drops);
    }

    int size() {
        return drops.size();
    }

    /** Their names, as the server writes them. */
    List<String> tables() {
        return drops.stream().flatMap(step -> table(step).stream()).toList();
    }

    /** Whether a step that was set aside names one of the tables. */
    boolean areNamedBy(Step step) {
        return tables().stream()
                .anyMatch(table ->
                        step.sql().contains(" " + table + " ") || step.sql().contains(" " + table + "("));
    }

    /** Never with CASCADE, since someone may have built on these. Returns a line for each that stays. */
    List<String> drop() {
        // The copy's own foreign keys go first: they may form a cycle.
        List<String> keys = SetAside.foreignKeyRemovals(
                target, "conrelid IN (SELECT to_regclass(name) FROM unnest(" + Sql.texts(tables()) + ") name)");
        Batches.of(keys, KEYS_PER_TRANSACTION)
                .forEach(batch -> LockWaits.transaction(target, () -> batch.forEach(target::defer)));
        List<Step> left = new ArrayList<>(drops);
        List<String> notes = new ArrayList<>();
        boolean dropped = true;
        while (dropped) {
            notes.clear();
            dropped = left.removeIf(step -> {
                Optional<String> obstacle = drop(step);
                obstacle.ifPresent(reason -> notes.add(step.subject() + " stays: " + reason));
                return obstacle.isEmpty();
            });
        }
        return notes;
    }

    /** Returns why the object stays, if it does. */
    private Optional<String> drop(Step step) {
        try {
            return LockWaits.attempt(target, () -> {
                Optional<String> obstacle = table(step).flatMap(this::lockAndInspect);
                if (obstacle.isEmpty()) {
                    target.execute(step.sql());
                }
                return obstacle;
            });
        } catch (DatabaseFailure e) {
            if (e.isTransient() || e.isLockConflict() || target.isInFailedTransaction()) {
                throw e;
            }
            // Already gone, with something that it belonged to or in an earlier attempt at this.
            boolean gone = Stream.of("42P01", "42704", "42883", "3F000").anyMatch(e::is);
            return gone ? Optional.empty() : Optional.of(e.getMessage());
        }
    }

    /** The copy's rows have gone by now, and its partitions go one by one. Whatever is left is someone else's. */
    private Optional<String> lockAndInspect(String table) {
        LockWaits.lock(target, List.of("ONLY " + table), LockWaits.Mode.EVERYONE);
        if (target.holds(
                "SELECT EXISTS (SELECT FROM pg_inherits WHERE inhparent = " + literal(table) + "::regclass)")) {
            return Optional.of("it has partitions or inheritance children that stay");
        }
        return target.holds("SELECT EXISTS (SELECT FROM ONLY " + table + ")")
                ? Optional.of("someone has just put rows into it")
                : Optional.empty();
    }

    private static Optional<String> table(Step step) {
        return Optional.of(step.sql())
                .filter(sql -> sql.startsWith(DROP_TABLE))
                .map(sql -> sql.substring(DROP_TABLE.length()));
    }
}
