package etlbench.copy;

import static java.util.Objects.requireNonNull;

import etlbench.failure.Failure;
import etlbench.postgres.Catalog;
import etlbench.postgres.DatabaseFailure;
import etlbench.postgres.Endpoint;
import etlbench.postgres.Names;
import etlbench.postgres.Relation;
import etlbench.postgres.Relations;
import etlbench.postgres.Session;
import etlbench.postgres.Side;
import etlbench.postgres.Sql;
import etlbench.postgres.Table;
import etlbench.progress.Progress;
import etlbench.sink.Claims;
import etlbench.sink.Ledger;
import etlbench.sink.SetAside;
import etlbench.sink.Step;
import etlbench.sink.Steps;
import etlbench.verify.Indexes;
import etlbench.verify.Selection;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
            return Optional.of(undo(ledger, target));
        }
    }

    private List<String> undo(Ledger ledger, Session target) {
        Steps steps = new Steps(ledger);
        Claims claims = new Claims(ledger);

        Relations relations = new Relations(target);
        List<Table> filled = Catalog.tables(
                target,
                claims.read(target).values().stream()
                        .filter(Claims.Claim::filled)
                        .flatMap(claim -> Names.parse(claim.table()).flatMap(relations::find).stream())
                        .map(Relation::oid)
                        .toList());
        refuseToLoseRows(filled, claims.read(target), target);

        progress.status("Emptying the tables that the copy filled");
        new SetAside(ledger).guards(target, filled.stream().map(Table::oid).toList(), List.of());
        filled.forEach(table -> claims.empty(target, table));

        progress.status("Putting back what was set aside");
        List<String> earlier = ledger.notes(target);
        steps.tolerateFailures(target);
        for (Step.Phase phase : EnumSet.range(Step.Phase.INDEX, Step.Phase.ENABLE)) {
            steps.runAll(target, phase);
        }
        List<String> notes = new ArrayList<>(ledger.warningsOnAbandon(target));
        notes.addAll(Indexes.surplus(ledger.notes(target), earlier));

        progress.status("Dropping what the copy created");
        List<Steps.Owed> created = new ArrayList<>(steps.owed(target, Step.Phase.UNDO));
        Collections.reverse(created);
        notes.addAll(drop(created.stream().map(Steps.Owed::step).toList(), target));
        ledger.drop(target);
        return notes;
    }

    private static void refuseToLoseRows(List<Table> filled, Map<String, Claims.Claim> claims, Session target) {
        Failure.refuseIfAny(
                "Nothing was changed. Undoing the copy would delete rows that it did not write; remove or save them first",
                filled.stream()
                        .filter(table -> target.number("SELECT count(*) FROM " + table.from())
                                > requireNonNull(claims.get(table.name().sql())).rows())
                        .map(table -> table.name().toString())
                        .toList());
    }

    /** Never with CASCADE, since someone may have built on these. The copy's own foreign keys go first: they may form a cycle. */
    private static List<String> drop(List<Step> steps, Session target) {
        List<String> tables = steps.stream()
                .map(Step::sql)
                .filter(sql -> sql.startsWith("DROP table "))
                .map(sql -> sql.substring("DROP table ".length()))
                .toList();
        SetAside.foreignKeyRemovals(
                        target, "conrelid IN (SELECT to_regclass(name) FROM unnest(" + Sql.texts(tables) + ") name)")
                .forEach(target::execute);
        List<Step> left = new ArrayList<>(steps);
        Map<Step, String> reasons = new LinkedHashMap<>();
        boolean dropped = true;
        while (dropped) {
            reasons.clear();
            dropped = left.removeIf(step -> {
                try {
                    target.execute(step.sql());
                    return true;
                } catch (DatabaseFailure e) {
                    if (e.isTransient()) {
                        throw e;
                    }
                    // Already gone, with something that it belonged to or in an earlier attempt at this.
                    boolean gone = e.is("42P01") || e.is("42704") || e.is("42883") || e.is("3F000");
                    if (!gone) {
                        reasons.put(step, step.subject() + " stays: " + e.getMessage());
                    }
                    return gone;
                }
            });
        }
        return List.copyOf(reasons.values());
    }
}
