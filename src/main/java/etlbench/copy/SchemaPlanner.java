package etlbench.copy;

import static java.util.stream.Collectors.toSet;

import etlbench.postgres.Relation;
import etlbench.postgres.TableName;
import etlbench.schema.Roles;
import etlbench.sink.Step;
import etlbench.verify.LargeObjects;
import java.util.List;
import java.util.Set;

/** Decides what DDL a copy owes the target. It writes nothing. */
final class SchemaPlanner {
    private final Survey survey;
    private final List<String> notes;
    private final List<String> problems;

    SchemaPlanner(Survey survey, List<String> notes, List<String> problems) {
        this.survey = survey;
        this.notes = notes;
        this.problems = problems;
    }

    /**
     * @param labels the steps that add the enum labels which the target lacks
     * @param misfits target tables that would refuse the source's rows, each the top of its selected family
     * @param held the target's tables that hold rows
     * @param atomic whether the caller needs all the steps to run in the transaction that ends the copy
     */
    SchemaChanges plan(
            List<Step> labels, List<Relation> misfits, Set<TableName> held, boolean atomic, LargeObjects largeObjects) {
        if (survey.request().mode() == CopyRequest.Mode.REFUSE) {
            labels.forEach(step -> problems.add(
                    "The target lacks " + step.subject() + ". Add it, or let --sync or --overwrite do so."));
        }
        if (!Blueprint.isNeeded(survey, misfits)) {
            return new SchemaChanges(labels, List.of(), atomic, Set.of(), List.of());
        }
        Shortfall shortfall = new Shortfall(survey);
        Roles roles = new Roles(survey.source(), survey.target());
        List<Step> steps = new Blueprint(survey, shortfall, roles, notes, problems).steps(misfits);
        if (survey.request().keepAccess()) {
            LargeObjectCopy.requireRoles(survey.source(), largeObjects, roles);
        }
        problems.addAll(roles.problems());
        Set<TableName> remade = survey.targets().all().stream()
                .filter(table -> table.isTable() && shortfall.isDropped(table.name()))
                .map(Relation::name)
                .collect(toSet());
        return new SchemaChanges(labels, steps, atomic || !remade.isEmpty(), remade, List.of());
    }
}
