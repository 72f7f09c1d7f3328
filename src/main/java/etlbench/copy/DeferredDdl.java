package etlbench.copy;

import static java.util.stream.Collectors.toSet;

import etlbench.postgres.LockWaits;
import etlbench.postgres.Relation;
import etlbench.postgres.Session;
import etlbench.postgres.TableName;
import etlbench.sink.Step;
import etlbench.sink.Steps;
import java.util.List;
import java.util.Set;

/** The DDL that waits for a copy's final transaction, since it touches what was in the target before. */
record DeferredDdl(Plan plan, Survey survey) {
    List<Step> steps(Step.Phase phase) {
        return plan.changes().steps().stream()
                .filter(step -> plan.changes().atomic() && step.phase() == phase)
                .toList();
    }

    boolean exists() {
        return plan.changes().atomic() && !plan.changes().steps().isEmpty();
    }

    boolean precedesRows() {
        return !steps(Step.Phase.DEFINE).isEmpty();
    }

    /** Runs the steps that come before the rows, and returns the target as they leave it. */
    Survey beforeRows(List<String> notes) {
        Session target = survey.target();
        lock();
        notes.addAll(Steps.perform(target, steps(Step.Phase.DEFINE)));
        target.execute("SET LOCAL search_path = pg_catalog");
        return survey.again();
    }

    /** All at once. A reader that met these locks one by one could be ended as the loser of a deadlock. */
    private void lock() {
        Set<TableName> names = survey.scope().selected().stream()
                .map(survey.scope()::targetName)
                .collect(toSet());
        boolean mirrors = survey.request().mode().mirrors();
        List<Relation> relations = survey.targets().all().stream()
                .filter(relation -> relation.owned()
                        && (names.contains(relation.name())
                                || (mirrors && survey.scope().covers(relation) && isGone(relation))))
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
