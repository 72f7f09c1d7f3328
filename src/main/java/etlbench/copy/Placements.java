package etlbench.copy;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import etlbench.postgres.Catalog;
import etlbench.postgres.Column;
import etlbench.postgres.LockWaits;
import etlbench.postgres.Relation;
import etlbench.postgres.Session;
import etlbench.postgres.Table;
import etlbench.postgres.TableName;
import etlbench.sink.Ledger;
import etlbench.swap.SwapPlan;
import etlbench.verify.TablePair;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Where the rows of each table go while a copy runs.
 *
 * @param pairs as they will be once the DDL has run, by placement. None is {@code BESIDE} unless it can be swapped.
 * @param late the tables that change in place, and that only the final transaction's DDL gives their shape
 */
record Placements(Map<Plan.Placement, List<TablePair>> pairs, Set<TableName> late, SwapPlan swap) {

    List<TablePair> of(Plan.Placement placement) {
        return pairs.getOrDefault(placement, List.of());
    }

    /** For a target that has all the tables already. */
    static Placements of(Plan plan, Survey survey) {
        return new Placements(group(plan, survey), Set.of(), SwapPlan.NONE);
    }

    /**
     * For a copy whose DDL waits for the final transaction. That DDL is tried now and rolled back, which shows the tables
     * as they will be, and any error before a row is sent.
     *
     * @param swaps false after a swap that did not work out
     */
    static Placements rehearse(Plan plan, Survey survey, Ledger ledger, boolean swaps) {
        Session target = survey.target();
        DeferredDdl ddl = new DeferredDdl(plan, survey);
        if (!ddl.precedesRows()) {
            return decide(plan, survey, ledger, swaps, false);
        }
        Placements rehearsed = LockWaits.attempt(
                target,
                () -> target.reading("", () -> {
                    ddl.lock();
                    return decide(plan, ddl.beforeRows(new ArrayList<>()), ledger, swaps, true);
                }));
        List<TablePair> inPlace = rehearsed.of(Plan.Placement.IN_PLACE);
        Set<List<Object>> shapes = Catalog.tables(
                        target,
                        inPlace.stream()
                                .map(pair -> pair.copy().oid())
                                .filter(oid -> survey.targets().find(oid).isPresent())
                                .toList())
                .stream()
                .map(Placements::shape)
                .collect(toSet());
        Set<TableName> late = inPlace.stream()
                .filter(pair -> !shapes.contains(shape(pair.copy())) || namesObjects(pair.copy()))
                .map(TablePair::targetName)
                .collect(toSet());
        return new Placements(rehearsed.pairs, late, rehearsed.swap);
    }

    /** A value of regclass or the like must be read after the DDL has made the object that it names. */
    private static boolean namesObjects(Table table) {
        return table.columns().stream().anyMatch(Column::namesObjects);
    }

    private static List<Object> shape(Table table) {
        return List.of(
                table.name(),
                table.columns(),
                table.heaps().stream().map(Table.Heap::fileNode).toList());
    }

    private static Map<Plan.Placement, List<TablePair>> group(Plan plan, Survey survey) {
        Map<TableName, Plan.Entry> entries = plan.byTable();
        // A table that changes as a whole may come back as partitions, which the plan does not list.
        Plan.Placement otherwise = !plan.changes().atomic()
                ? Plan.Placement.PIECEWISE
                : survey.request().mode().syncs() ? Plan.Placement.IN_PLACE : Plan.Placement.BESIDE;
        return survey.pairs().stream()
                .collect(groupingBy(pair -> Optional.ofNullable(entries.get(pair.targetName()))
                        .map(Plan.Entry::placement)
                        .orElse(otherwise)));
    }

    private static Placements decide(Plan plan, Survey survey, Ledger ledger, boolean swaps, boolean rehearsed) {
        Map<Plan.Placement, List<TablePair>> pairs = new HashMap<>(group(plan, survey));
        List<TablePair> beside = pairs.getOrDefault(Plan.Placement.BESIDE, List.of());
        Set<Relation> candidates = new LinkedHashSet<>();
        Map<Long, String> excluded = new HashMap<>();
        for (TablePair pair : swaps ? beside : List.<TablePair>of()) {
            Relation table = survey.targets().find(pair.targetName()).orElseThrow();
            candidates.addAll(table.isPartitioned() ? survey.targets().withDescendants(table) : List.of(table));
            addSelectedParents(table, survey, candidates);
            pair.extraColumns().stream()
                    .filter(column -> column.filled() && !column.generated())
                    .forEach(column -> excluded.put(table.oid(), "its own column " + column.name() + " has a default"));
        }
        if (!candidates.isEmpty()) {
            candidates.addAll(survey.materializedViews());
            survey.targets().all().stream()
                    .filter(view -> view.kind() == 'm' && !view.populated() && view.owned())
                    .forEach(candidates::add);
        }
        SwapPlan swap = SwapPlan.of(
                survey.target(),
                candidates.stream()
                        .sorted(Comparator.comparing(table -> table.name().sql()))
                        .toList(),
                excluded,
                ledger,
                rehearsed);
        Predicate<TablePair> swapped = pair -> swap.copies().containsKey(pair.targetName());
        pairs.put(Plan.Placement.BESIDE, beside.stream().filter(swapped).toList());
        pairs.merge(
                Plan.Placement.IN_PLACE,
                beside.stream().filter(swapped.negate()).toList(),
                (some, more) -> Stream.concat(some.stream(), more.stream()).toList());
        return new Placements(pairs, Set.of(), swap);
    }

    private static void addSelectedParents(Relation table, Survey survey, Set<Relation> candidates) {
        table.parents().stream()
                .flatMap(oid -> survey.targets().find(oid).stream())
                .filter(parent -> parent.isPartitioned()
                        && survey.scope()
                                .source()
                                .find(parent.name())
                                .filter(survey.scope().selected()::contains)
                                .isPresent())
                .filter(candidates::add)
                .forEach(parent -> addSelectedParents(parent, survey, candidates));
    }
}
