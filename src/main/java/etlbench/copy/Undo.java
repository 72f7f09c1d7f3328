package etlbench.copy;

import etlbench.failure.Failure;
import etlbench.postgres.Batches;
import etlbench.postgres.Catalog;
import etlbench.postgres.LockWaits;
import etlbench.postgres.Names;
import etlbench.postgres.Relation;
import etlbench.postgres.Relations;
import etlbench.postgres.Session;
import etlbench.postgres.Table;
import etlbench.progress.Progress;
import etlbench.progress.Units;
import etlbench.sink.Claims;
import etlbench.sink.Ledger;
import etlbench.sink.SetAside;
import etlbench.sink.Step;
import etlbench.sink.Steps;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The work of {@code --abandon}: empty the tables that the copy filled, put definitions back, drop what it created. */
final class Undo {
    // A transaction keeps several locks for each of these, and a server has room for only a few thousand.
    private static final int MOST_OBJECTS_IN_ONE_TRANSACTION = 600;
    private static final int TABLES_PER_TRANSACTION = 100;

    private final Ledger ledger;
    private final Session target;
    private final Progress progress;
    private final Claims claims;
    private final CreatedObjects created;
    private final CreatedLargeObjects largeObjects;
    private final List<Table> tables;

    Undo(Ledger ledger, Session target, Progress progress) {
        this.ledger = ledger;
        this.target = target;
        this.progress = progress;
        this.claims = new Claims(ledger);
        this.created = new CreatedObjects(ledger, target);
        this.largeObjects = new CreatedLargeObjects(ledger, target);
        this.tables = LockWaits.attempt(target, this::filledOrCreatedTables);
    }

    /** A created table that is partitioned is left out, since it may have gained a partition that is not the copy's. */
    private List<Table> filledOrCreatedTables() {
        Relations relations = new Relations(target);
        Stream<Relation> filled = claims.read(target).values().stream()
                .filter(Claims.Claim::filled)
                .flatMap(claim -> Names.parse(claim.table()).flatMap(relations::find).stream());
        Stream<Relation> made = created.tables().stream()
                .flatMap(name -> Names.parse(name).flatMap(relations::find).stream())
                .filter(table -> !table.isPartitioned());
        return Catalog.tables(
                target,
                Stream.concat(filled, made)
                        .filter(Relation::isTable)
                        .map(Relation::oid)
                        .distinct()
                        .sorted()
                        .toList());
    }

    /** Returns what could not be undone. */
    List<String> run() {
        int objects = tables.stream().mapToInt(table -> table.heaps().size()).sum()
                + created.size()
                + new Steps(ledger).owed(target, Step.Phase.INDEX).size();
        if (objects <= MOST_OBJECTS_IN_ONE_TRANSACTION) {
            return LockWaits.attempt(target, () -> undo(MOST_OBJECTS_IN_ONE_TRANSACTION));
        }
        // Each part commits by itself, so all are checked before the first.
        refuseToLose(Stream.concat(
                        tables.stream().flatMap(table -> LockWaits.attempt(target, () -> foreignRows(table))),
                        largeObjects.changed().stream())
                .toList());
        try {
            return undo(TABLES_PER_TRANSACTION);
        } catch (Failure e) {
            throw Failure.failed(e.getMessage() + "\nA part of the copy may have been undone already.", e);
        }
    }

    private List<String> undo(int tablesAtOnce) {
        progress.status("Emptying the tables that the copy filled");
        Batches.of(tables, tablesAtOnce).forEach(batch -> LockWaits.transaction(target, () -> empty(batch)));

        progress.status("Putting back what was set aside");
        List<String> notes = new ArrayList<>(ledger.warningsOnAbandon(target));
        Restoration restoration = new Restoration(ledger, target, created);
        notes.addAll(restoration.beforeDropping());

        progress.status("Dropping what the copy created");
        notes.addAll(largeObjects.unlink(Undo::refuseToLose));
        notes.addAll(created.drop());
        notes.addAll(restoration.afterDropping());
        LockWaits.transaction(target, () -> ledger.drop(target));
        return notes;
    }

    private void empty(List<Table> batch) {
        LockWaits.lock(target, batch.stream().map(Table::from).toList(), LockWaits.Mode.EVERYONE);
        refuseToLose(batch.stream().flatMap(this::foreignRows).toList());
        List<Table> withRows = batch.stream()
                .filter(table -> target.holds("SELECT EXISTS (SELECT FROM " + table.from() + ")"))
                .toList();
        new SetAside(ledger).guards(target, withRows.stream().map(Table::oid).toList(), List.of());
        withRows.forEach(table -> claims.empty(target, table));
    }

    private Stream<String> foreignRows(Table table) {
        long rows = claims.foreignRows(target, table);
        return rows == 0
                ? Stream.empty()
                : Stream.of(
                        table.name() + " has " + Units.count(rows, "row") + " that someone else inserted or updated");
    }

    private static void refuseToLose(List<String> foreign) {
        Failure.refuseIfAny(
                "Undoing the copy would delete data that it did not write. Save and remove that first, and run --abandon again",
                foreign);
    }
}
