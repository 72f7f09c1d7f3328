package etlbench.copy;

import static etlbench.postgres.Sql.identifier;
import static java.util.stream.Collectors.toMap;

import etlbench.postgres.Catalog;
import etlbench.postgres.Relation;
import etlbench.postgres.Session;
import etlbench.postgres.Sql;
import etlbench.postgres.Table;
import etlbench.postgres.TableName;
import etlbench.progress.Units;
import etlbench.verify.Condition;
import etlbench.verify.LargeObjects;
import etlbench.verify.Scope;
import etlbench.verify.TablePair;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Decides which large objects a copy sends and deletes. No table owns one, so rows outside the selection may use any. */
record LargeObjectPlanner(Survey survey, List<String> notes, List<String> problems) {
    /** @param ours those that earlier attempts created */
    LargeObjects plan(Set<Long> ours) {
        CopyRequest request = survey.request();
        if (!request.selection().isWholeDatabase()) {
            return LargeObjects.NONE;
        }
        LargeObjects found = LargeObjects.compare(survey.source(), survey.target(), request.selection());
        List<Long> extra = new ArrayList<>(found.extra());
        List<Long> changed =
                found.changed().stream().filter(oid -> !ours.contains(oid)).toList();
        List<Relation> outside = tablesWithOtherRows();
        if (!outside.isEmpty() && extra.removeIf(oid -> !ours.contains(oid))) {
            notes.add("the target keeps " + Units.count(found.extra().size() - extra.size(), "large object")
                    + " that the source lacks, since rows outside the selection may use them");
        }
        long others = changed.size()
                + extra.stream().filter(oid -> !ours.contains(oid)).count();
        if (others > 0 && request.mode() == CopyRequest.Mode.REFUSE) {
            problems.add("The target holds " + Units.count(others, "large object")
                    + " that the source does not. --sync or --overwrite replaces them.");
        } else if (!changed.isEmpty()) {
            refuseToReplace(changed, outside);
        }
        return new LargeObjects(found.missing(), found.changed(), extra);
    }

    /** The target's tables in which rows stay that are not the source's. */
    private List<Relation> tablesWithOtherRows() {
        Set<Long> complete = Set.copyOf(survey.completeHeaps());
        return survey.targets().all().stream()
                .filter(table -> table.kind() == 'r' && !table.ofExtension() && !complete.contains(table.oid()))
                .filter(table -> !survey.request().mode().mirrors() || staysInMirror(table))
                .toList();
    }

    private boolean staysInMirror(Relation table) {
        return !survey.request().selection().excluded().isEmpty()
                || (survey.scope().source().find(table.name()).isPresent() && !Scope.isLoadHistory(table));
    }

    private void refuseToReplace(List<Long> changed, List<Relation> outside) {
        Session target = survey.target();
        Map<TableName, TablePair> pairs = survey.pairs().stream().collect(toMap(TablePair::targetName, pair -> pair));
        for (Table table :
                Catalog.tables(target, outside.stream().map(Relation::oid).toList())) {
            Optional<TablePair> pair = Optional.ofNullable(pairs.get(table.name()));
            Optional<Condition> condition = pair.flatMap(TablePair::condition);
            String rows = table.from() + " AS "
                    + identifier(pair.map(TablePair::alias).orElse("t")) + " WHERE ("
                    + condition.map(Condition::sql).orElse("false") + "\n) IS NOT TRUE";
            table.columns().stream()
                    .filter(column -> column.baseType().equals("oid"))
                    .flatMap(column -> target
                            .reading(
                                    condition.map(Condition::settings).orElse(""),
                                    () -> target.first(
                                            "SELECT min(%1$s) FROM %2$s AND %1$s = ANY (%3$s)"
                                                    .formatted(identifier(column.name()), rows, Sql.oids(changed)),
                                            row -> row.getString(1)))
                            .stream())
                    .forEach(oid -> problems.add("The large object " + oid + " differs from the source's, and a row of "
                            + table.name() + " outside the selection uses it. Leave large objects out with --schema."));
        }
    }
}
