package etlbench.verify;

import static java.util.stream.Collectors.toSet;

import etlbench.postgres.Relation;
import etlbench.postgres.Relations;
import etlbench.postgres.Session;
import etlbench.postgres.TableName;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Compares which tables and indexes exist. */
record Structure(Scope scope, List<TablePair> pairs, Relations targets) {
    List<String> differences(Session source, Session target) {
        List<String> differences = new ArrayList<>();
        Set<TableName> compared =
                pairs.stream().map(pair -> pair.source().name()).collect(toSet());
        // Where a table is compared as a whole, each side may partition it in its own way.
        Set<Relation> laidOutFreely = new HashSet<>();
        Set<Relation> accountedFor = new HashSet<>();
        for (TablePair pair : pairs) {
            scope.source()
                    .find(pair.source().oid())
                    .filter(Relation::isPartitioned)
                    .ifPresent(table -> scope.source().withDescendants(table).stream()
                            .skip(1)
                            .forEach(laidOutFreely::add));
            targets.find(pair.targetName())
                    .filter(Relation::isPartitioned)
                    .ifPresent(table -> accountedFor.addAll(targets.withDescendants(table)));
        }

        Map<Relation, Relation> counterparts = new LinkedHashMap<>();
        for (Relation table : scope.selected()) {
            if ((table.isTable() || table.kind() == 'm') && !laidOutFreely.contains(table)) {
                Optional<Relation> copy = targets.find(scope.targetName(table));
                copy.ifPresent(found -> counterparts.put(table, found));
                if (copy.isEmpty() && !compared.contains(table.name())) {
                    differences.add(scope.targetName(table) + ": the "
                            + (table.isTable() ? "table" : "materialized view") + " is missing from the target");
                }
            }
        }
        accountedFor.addAll(counterparts.values());
        for (Relation table : targets.all()) {
            if (scope.selection().excluded().stream().anyMatch(pattern -> Selection.matches(pattern, table.name()))) {
                accountedFor.addAll(targets.withDescendants(table));
            }
        }
        targets.all().stream()
                .filter(table -> table.isTable() && scope.covers(table) && !accountedFor.contains(table))
                .forEach(table -> differences.add(table.name() + ": only the target has this table"));

        Indexes originals = new Indexes(
                source, counterparts.keySet().stream().map(Relation::oid).toList());
        Indexes copies = new Indexes(
                target, counterparts.values().stream().map(Relation::oid).toList());
        counterparts.forEach((table, copy) -> {
            Indexes.surplus(originals.of(table.oid()), copies.of(copy.oid()))
                    .forEach(index ->
                            differences.add(copy.name() + ": the " + index + " is missing or invalid on the target"));
            Indexes.surplus(copies.of(copy.oid()), originals.of(table.oid()))
                    .forEach(index -> differences.add(copy.name() + ": only the target has the " + index));
        });
        return differences;
    }
}
