package etlbench.sync;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import etlbench.postgres.DatabaseFailure;
import etlbench.postgres.ReplicaRole;
import etlbench.postgres.Session;
import etlbench.postgres.Sql;
import etlbench.postgres.Table;
import etlbench.postgres.TableName;
import etlbench.progress.Progress;
import etlbench.sink.SetAside;
import etlbench.sink.Step;
import etlbench.verify.Condition;
import etlbench.verify.Keys;
import etlbench.verify.TablePair;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Applies changes inside the target session's transaction, which has locked other writers out of their tables, and
 * proves the result. Whatever it switches off is back on before it returns, except for {@link #owedChecks()}.
 *
 * <p>The target's triggers and rules do not fire. Under the replica role the server checks no foreign key either, so
 * {@link KeyChecks} does. For any other role the keys stay in force, and {@link RowWriter} orders the changes.
 */
public final class ChangeApplier {
    // UPDATE cannot set such a column, so a row in which it differs counts as another row.
    private static final String IDENTITY_COLUMNS =
            "SELECT attrelid, attname FROM pg_attribute WHERE attidentity = 'a' AND NOT attisdropped AND attrelid = ANY (%s)";
    private static final String HAS_DEFERRABLE_KEY =
            "SELECT EXISTS (SELECT FROM pg_index WHERE NOT indimmediate AND indrelid = ANY (%s))";

    private final Session target;
    private final Progress progress;
    private final List<StagedChange> changes = new ArrayList<>();
    private final Set<Long> heaps = new HashSet<>();
    private final List<ForeignKey> keys;
    private final KeyChecks checks;
    // What had to give way in earlier tries.
    private final Set<StagedChange> reinserted = new HashSet<>();
    private final Set<ForeignKey> droppedKeys = new HashSet<>();
    private final Set<Long> unchecked = new HashSet<>();
    private List<Step> owedChecks = List.of();

    /** @param complete the target's tables and partitions that end with exactly the source's rows */
    public ChangeApplier(Scratch scratch, List<IncomingRows> incoming, Set<Long> complete, Progress progress) {
        this.target = scratch.target();
        this.progress = progress;
        List<Table> tables =
                incoming.stream().map(rows -> rows.change().pair().copy()).toList();
        tables.forEach(table -> table.heaps().forEach(heap -> heaps.add(heap.oid())));
        this.keys = ForeignKey.touching(target, heaps);
        Map<Long, List<String>> identities = new HashMap<>();
        target.soon(
                IDENTITY_COLUMNS.formatted(
                        Sql.oids(tables.stream().map(Table::oid).toList())),
                row -> identities
                        .computeIfAbsent(row.getLong(1), oid -> new ArrayList<>())
                        .add(row.getString(2)));
        Keys tableKeys = new Keys(target, tables);
        for (IncomingRows rows : incoming) {
            TablePair pair = rows.change().pair();
            Set<String> key = new LinkedHashSet<>(tableKeys.of(pair.copy(), pair));
            identities.getOrDefault(pair.copy().oid(), List.of()).stream()
                    .filter(column -> !key.isEmpty() && rows.columns().contains(column))
                    .forEach(key::add);
            changes.add(new StagedChange(rows, scratch, List.copyOf(key), keys));
        }
        this.checks = new KeyChecks(scratch, changes, complete);
    }

    /** Returns false, and changes nothing, if rows are no longer where they were found. */
    public boolean apply() {
        // Users' checks and defaults expect their own search path.
        target.defer(changes.get(0)
                .change()
                .pair()
                .condition()
                .map(Condition::settings)
                .orElse(Session.USERS_SEARCH_PATH));
        if (!changes.stream().allMatch(StagedChange::recordOutgoing)) {
            return false;
        }
        target.defer("ANALYZE " + checks.scratch().outgoing() + " (number)");
        boolean replica = useReplicaRole();
        for (ForeignKey key : replica ? List.<ForeignKey>of() : keys) {
            // The update would cascade, or be refused whichever table came first.
            if (changes.stream().anyMatch(change -> key.parent().includes(change) && change.changesValuesOf(key))) {
                droppedKeys.add(key);
            }
        }
        writeRows(replica);
        ReplicaRole.setLocally(target, true);
        target.defer("SET LOCAL search_path = pg_catalog; SET LOCAL TimeZone = 'UTC'; SET LOCAL enable_seqscan = on");
        return true;
    }

    /** Puts back the checks that were dropped. They may read other tables, so the caller runs these once all rows are there. */
    public List<Step> owedChecks() {
        return owedChecks;
    }

    /** The tables whose digests, from the rows that came and went, are not the source's. */
    public List<TableName> unequalTables() {
        return changes.stream()
                .filter(change ->
                        !change.digestAfterwards().equals(change.change().wanted()))
                .map(change -> change.table().name())
                .toList();
    }

    /** Only where we can do all the checks that it switches off. Those of deferrable keys are left to the server. */
    private boolean useReplicaRole() {
        boolean wanted = keys.stream().allMatch(key -> key.childReadable() && key.parentLockable())
                && !target.holds(HAS_DEFERRABLE_KEY.formatted(Sql.oids(heaps)));
        return ReplicaRole.setLocally(target, wanted) && wanted;
    }

    private void writeRows(boolean replica) {
        DatabaseFailure earlier = null;
        while (true) {
            List<ForeignKey> enforced = keys.stream()
                    .filter(key -> !replica && !droppedKeys.contains(key))
                    .toList();
            RowWriter writer = new RowWriter(checks, enforced, reinserted);
            try {
                target.transaction(() -> tryWriting(writer, replica));
                return;
            } catch (DatabaseFailure e) {
                if (earlier != null && e.is("42501")) {
                    throw earlier;
                }
                if (writer.current().isEmpty() || !giveWay(e, writer.current().get(), enforced)) {
                    throw e;
                }
                earlier = e;
            }
        }
    }

    /** Takes away what stopped a change that may yet be right as a whole. Returns false if nothing is left to try. */
    private boolean giveWay(DatabaseFailure failure, StagedChange change, List<ForeignKey> enforced) {
        if (failure.isDuplicate()) {
            boolean dropped = drop(enforced, key -> key.parent().includes(change));
            return reinserted.add(change) || dropped;
        }
        if (failure.breaksForeignKey()) {
            TableOrder order = new TableOrder(changes, enforced);
            return drop(
                    enforced,
                    key -> (key.child().includes(change) || key.parent().includes(change))
                            && (!key.valid() || order.isOnCycle(key)));
        }
        return failure.is("23514") && unchecked.add(change.table().oid());
    }

    private boolean drop(List<ForeignKey> enforced, Predicate<ForeignKey> which) {
        return droppedKeys.addAll(enforced.stream().filter(which).toList());
    }

    private void tryWriting(RowWriter writer, boolean replica) {
        Map<String, List<Step>> removals =
                target.reading("SET LOCAL search_path = pg_catalog", () -> removals(replica));
        Map<String, List<Step>> droppedChecks = target.reading(
                "SET LOCAL search_path = pg_catalog", () -> SetAside.Obstacle.CHECKS.removals(target, unchecked));
        removals.keySet().forEach(target::defer);
        droppedChecks.keySet().forEach(target::defer);
        target.execute("SET CONSTRAINTS ALL DEFERRED");
        List<String> cleanUp = writer.write(progress);
        progress.status("Checking keys");
        target.execute("SET CONSTRAINTS ALL IMMEDIATE; SET LOCAL enable_seqscan = on");
        cleanUp.forEach(target::defer);
        keys.stream()
                .filter(key -> replica || (droppedKeys.contains(key) && !key.valid()))
                .forEach(checks::requireIntact);
        removals.values().stream()
                .flatMap(List::stream)
                .sorted(Comparator.comparing(Step::phase))
                .forEach(step -> target.defer(step.sql()));
        target.flush();
        owedChecks = droppedChecks.values().stream().flatMap(List::stream).toList();
    }

    /** What is in the way, by the statement that removes it, with the steps that put it back. */
    private Map<String, List<Step>> removals(boolean replica) {
        Set<Long> tables = changes.stream().map(change -> change.table().oid()).collect(toSet());
        Set<Long> silenced = new HashSet<>(tables);
        // A cascade fires the child's statement triggers even when it finds no row.
        keys.stream()
                .filter(key -> !replica && key.cascades() && key.childOwned())
                .filter(key -> changes.stream().anyMatch(key.parent()::includes))
                .forEach(key -> silenced.addAll(key.child().heaps()));
        Map<String, List<Step>> removals = new LinkedHashMap<>();
        SetAside.Obstacle.TRIGGERS.removals(target, silenced).forEach((removal, steps) -> {
            if (!replica || steps.get(0).sql().matches("(?s).* ENABLE (ALWAYS|REPLICA) .*")) {
                removals.put(removal, steps);
            }
        });
        Map<String, List<Step>> foreignKeys =
                SetAside.Obstacle.FOREIGN_KEYS.removals(target, droppedKeys.isEmpty() ? Set.of() : tables);
        droppedKeys.forEach(key -> removals.put(key.removal(), requireNonNull(foreignKeys.get(key.removal()))));
        removals.putAll(SetAside.Obstacle.REPLICA_IDENTITY.removals(
                target,
                changes.stream()
                        .filter(change -> change.change().outgoingRows() > 0)
                        .flatMap(change -> change.heaps().stream())
                        .toList()));
        return removals;
    }
}
