package etlbench.sync;

import static etlbench.postgres.Sql.identifier;
import static etlbench.postgres.Sql.identifiers;

import etlbench.failure.Failure;
import etlbench.postgres.DatabaseFailure;
import etlbench.postgres.Fingerprint;
import etlbench.postgres.Names;
import etlbench.postgres.Session;
import etlbench.postgres.TableName;
import etlbench.progress.Progress;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One try at writing the changes of all tables, in an order that the foreign keys which are in force allow. */
final class RowWriter {
    // Above this many deletes, an index costs less than the scan of the children with which the server checks each.
    private static final int MOST_DELETES_WITHOUT_INDEX = 20;

    private final Session target;
    private final List<ForeignKey> keys;
    private final KeyChecks checks;
    private final Set<StagedChange> reinserted;
    private final TableOrder order;
    private final Map<StagedChange, Long> removed = new HashMap<>();
    private final List<String> cleanUp = new ArrayList<>();
    private @Nullable StagedChange current;

    /**
     * @param keys those that the server enforces
     * @param reinserted the tables whose changed rows are deleted and inserted, and not updated
     */
    RowWriter(KeyChecks checks, List<ForeignKey> keys, Set<StagedChange> reinserted) {
        this.target = checks.scratch().target();
        this.keys = keys;
        this.checks = checks;
        this.reinserted = reinserted;
        this.order = new TableOrder(checks.changes(), keys);
    }

    /** The table at which a failure arose, if it arose at one. */
    Optional<StagedChange> current() {
        return Optional.ofNullable(current);
    }

    /** Returns the statements that drop what it made. They must wait until deferred constraints have been checked. */
    List<String> write(Progress progress) {
        List<StagedChange> parentsFirst = order.parentsFirst();
        List<StagedChange> childrenFirst = new ArrayList<>(parentsFirst);
        Collections.reverse(childrenFirst);
        // Deletes free unique values, so they come first where they can. A parent waits until its children have moved.
        each(childrenFirst, this::deleteUnreferenced);
        each(parentsFirst, change -> {
            progress.status("Applying: " + change.table().name());
            updateAndInsert(change);
        });
        each(childrenFirst, this::deleteTheRest);
        current = null;
        return cleanUp;
    }

    private void each(List<StagedChange> changes, Consumer<StagedChange> work) {
        for (StagedChange change : changes) {
            current = change;
            try {
                work.accept(change);
            } catch (DatabaseFailure e) {
                throw e.during("Changing " + change.table().name());
            }
        }
    }

    private void deleteUnreferenced(StagedChange change) {
        List<ForeignKey> inbound = inbound(change);
        long doomed = inbound.isEmpty() ? 1 : change.lockUnmatched();
        if (doomed > MOST_DELETES_WITHOUT_INDEX) {
            inbound.stream().filter(key -> !key.indexed() && key.childOwned()).forEach(this::index);
        }
        if (doomed > 0 && inbound.stream().allMatch(ForeignKey::childReadable)) {
            StringJoiner unreferenced = new StringJoiner(" AND ").setEmptyValue("true");
            inbound.forEach(key -> unreferenced.add(
                    "NOT EXISTS (SELECT FROM " + key.child().from() + " c WHERE " + key.matching() + ")"));
            removed.merge(change, change.delete(unreferenced.toString()), Long::sum);
        }
    }

    private void index(ForeignKey key) {
        TableName table =
                Names.parse(key.child().from().replaceFirst("^ONLY ", "")).orElseThrow();
        TableName index = new TableName(table.schema(), "bench_" + Fingerprint.of(key.removal()));
        String dropping = "DROP INDEX " + index.sql();
        if (!cleanUp.contains(dropping)) {
            target.execute("CREATE INDEX " + identifier(index.name()) + " ON " + table.sql() + " ("
                    + identifiers(key.child().columns()) + ")");
            cleanUp.add(dropping);
        }
    }

    private void updateAndInsert(StagedChange change) {
        // An update may free a unique value for a new row, or refer to a new row.
        boolean insertFirst = order.refersToItself(change);
        long inserted = insertFirst ? change.insert() : 0;
        long updated = reinserted.contains(change) ? change.reinsert() : change.update();
        inserted += insertFirst ? 0 : change.insert();
        removed.merge(change, updated, Long::sum);
        if (updated + inserted < change.change().incomingRows()) {
            throw failure("23505", "some of the source's rows have the same key");
        }
    }

    private void deleteTheRest(StagedChange change) {
        long left = change.change().outgoingRows() - removed.getOrDefault(change, 0L);
        if (left == 0) {
            return;
        }
        for (ForeignKey key : inbound(change)) {
            if (key.childReadable()) {
                checks.requireUnreferenced(key, change);
            } else if (key.cascades()) {
                throw Failure.failed("Deleting rows of " + change.table().name() + " could cascade through "
                        + key.subject() + ", whose rows " + target.endpoint().user()
                        + " may not read. Grant it SELECT on that table.");
            }
        }
        if (change.delete("true") != left) {
            throw failure("23503", "a foreign key changed some of its rows first");
        }
    }

    private List<ForeignKey> inbound(StagedChange change) {
        return keys.stream().filter(key -> key.parent().includes(change)).toList();
    }

    private DatabaseFailure failure(String state, String message) {
        return DatabaseFailure.of(target.endpoint(), new SQLException(message, state));
    }
}
