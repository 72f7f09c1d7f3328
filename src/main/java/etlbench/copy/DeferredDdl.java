package etlbench.copy;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import etlbench.postgres.LockWaits;
import etlbench.postgres.Relation;
import etlbench.postgres.Session;
import etlbench.postgres.Sql;
import etlbench.postgres.TableName;
import etlbench.sink.SetAside;
import etlbench.sink.Step;
import etlbench.sink.Steps;
import etlbench.verify.TargetRelations;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The DDL that waits for a copy's final transaction, since it touches what was in the target before. */
final class DeferredDdl {
    private final Survey survey;
    private final List<Step> steps = new ArrayList<>();

    DeferredDdl(Plan plan, Survey survey) {
        this.survey = survey;
        if (plan.changes().atomic()) {
            steps.addAll(plan.changes().steps());
        }
    }

    List<Step> steps(Step.Phase phase) {
        return steps.stream().filter(step -> step.phase() == phase).toList();
    }

    boolean exists() {
        return !steps.isEmpty();
    }

    boolean precedesRows() {
        return !steps(Step.Phase.DEFINE).isEmpty();
    }

    /** After {@link #lock}, runs the steps that come before the rows. Returns the target as they leave it. */
    Survey beforeRows(List<String> notes) {
        Session target = survey.target();
        notes.addAll(Steps.perform(target, steps(Step.Phase.DEFINE)));
        target.execute("SET LOCAL search_path = pg_catalog");
        Survey defined = survey.again();
        if (!steps(Step.Phase.ATTACH).isEmpty()) {
            deferKeysIntoNewPartitions(defined);
        }
        return defined;
    }

    /** A partition is attached after the rows have come. Until then a foreign key would not find the parents in it. */
    private void deferKeysIntoNewPartitions(Survey defined) {
        Session target = defined.target();
        List<Long> parents = defined.scope().tables().stream()
                .filter(table -> table.isPartition()
                        && defined.targets()
                                .find(table.name())
                                .filter(copy -> !copy.isPartition())
                                .isPresent())
                .flatMap(table -> defined.scope().source().find(table.parents().get(0)).stream())
                .flatMap(parent -> defined.targets().find(parent.name()).stream())
                .map(Relation::oid)
                .toList();
        Map<String, List<Step>> keys = SetAside.Obstacle.FOREIGN_KEYS.removals(target, parents);
        for (String removal : SetAside.foreignKeyRemovals(
                target, "confrelid IN (SELECT pg_partition_ancestors(t) FROM unnest(" + Sql.oids(parents) + ") t)")) {
            target.defer(removal);
            // With no fallback, so that a valid key comes back valid.
            requireNonNull(keys.get(removal)).forEach(step -> steps.add(step.strict()));
        }
    }

    /** All at once. A reader that met these locks one by one could be ended as the loser of a deadlock. */
    void lock() {
        Set<TableName> names = survey.scope().selected().stream()
                .map(survey.scope()::targetName)
                .collect(toSet());
        boolean mirrors = survey.request().mode().mirrors();
        Set<Relation> mirrored = mirrors ? new TargetRelations(survey.scope(), survey.targets()).selected() : Set.of();
        List<Relation> relations = survey.targets().all().stream()
                .filter(relation -> relation.owned()
                        && (names.contains(relation.name()) || (mirrored.contains(relation) && isGone(relation))))
                .toList();
        LockWaits.lock(
                survey.target(),
                relations.stream()
                        .filter(relation -> relation.kind() == 'v' || relation.kind() == 'm')
                        .map(Relation::oid)
                        .toList(),
                relations.stream()
                        .filter(Relation::isTable)
                        .map(table -> "ONLY " + table.name().sql())
                        .toList(),
                LockWaits.Mode.EVERYONE);
    }

    private boolean isGone(Relation relation) {
        return survey.scope().source().find(relation.name()).isEmpty();
    }
}
