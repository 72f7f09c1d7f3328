package etlbench.copy;

import static java.util.stream.Collectors.toSet;

import etlbench.postgres.Relation;
import etlbench.postgres.TableName;
import etlbench.schema.DefinitionDifference;
import etlbench.schema.Roles;
import etlbench.sink.Step;
import etlbench.verify.LargeObjects;
import java.util.ArrayList;
import java.util.Comparator;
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
     * A mirror goes by its own comparison and not by the first two arguments. It may keep a misfit, by dropping the check
     * or adding the partition that was the fault.
     *
     * @param labels the steps that add the enum labels which the target lacks
     * @param misfits target tables that would refuse the source's rows, each the top of its selected family
     * @param held the target's tables that hold rows
     * @param atomic whether the caller needs all the steps to run in the transaction that ends the copy
     */
    SchemaChanges plan(
            List<Step> labels, List<Relation> misfits, Set<TableName> held, boolean atomic, LargeObjects largeObjects) {
        CopyRequest request = survey.request();
        if (request.mode() == CopyRequest.Mode.REFUSE) {
            labels.forEach(step -> problems.add(
                    "The target lacks " + step.subject() + ". Add it, or let --sync or --overwrite do so."));
        }
        boolean mirrors = request.mode().mirrors();
        if (!mirrors && !Blueprint.isNeeded(survey, misfits)) {
            return new SchemaChanges(labels, List.of(), atomic, Set.of(), List.of(), List.of());
        }
        Shortfall shortfall = new Shortfall(survey);
        Roles roles = new Roles(survey.source(), survey.target());
        Redefinition redefinition = Redefinition.none(labels);
        boolean differs = true;
        if (mirrors) {
            List<DefinitionDifference> differences = survey.definitions().get().against(survey.target());
            differs = !differences.isEmpty();
            redefinition = differs
                    ? new Redefiner(survey, shortfall, problems).mirror(differences, roles)
                    : Redefinition.none(List.of());
        } else if (!misfits.isEmpty()) {
            redefinition = new Redefiner(survey, shortfall, problems).remake(misfits, labels);
        }

        boolean oneTransaction = atomic || redefinition.changesExisting() || joinsHeldTable(shortfall, held);
        Blueprint blueprint = new Blueprint(survey, shortfall, roles, notes, problems);
        List<Step> steps = new ArrayList<>(redefinition.before());
        if (differs) {
            steps.addAll(blueprint.definitions(oneTransaction));
        }
        steps.addAll(redefinition.after());
        if (request.selection().isWholeDatabase()) {
            steps.addAll(blueprint.settings());
        }
        steps.sort(Comparator.comparing(Step::phase));
        if (request.keepAccess()) {
            LargeObjectCopy.requireRoles(survey.source(), largeObjects, roles);
        }
        problems.addAll(roles.problems());
        return new SchemaChanges(
                redefinition.labels(),
                steps,
                oneTransaction,
                remade(shortfall),
                redefinition.removals(),
                redefinition.redefinitions());
    }

    /** The rows of a new partition or inheritance child show in its parent, as soon as they commit. */
    private boolean joinsHeldTable(Shortfall shortfall, Set<TableName> held) {
        return survey.scope().tables().stream()
                .filter(shortfall::isLacking)
                .flatMap(table -> table.parents().stream())
                .distinct()
                .flatMap(parent -> survey.scope().source().find(parent).stream())
                .flatMap(parent -> survey.targets().find(parent.name()).stream())
                .anyMatch(parent -> isFamilyHeld(parent, held));
    }

    private boolean isFamilyHeld(Relation table, Set<TableName> held) {
        return survey.targets().withDescendants(table).stream().anyMatch(member -> held.contains(member.name()))
                || table.parents().stream()
                        .flatMap(parent -> survey.targets().find(parent).stream())
                        .anyMatch(parent -> isFamilyHeld(parent, held));
    }

    /** By the names of the selected tables, so a view that gives way to a table counts too. */
    private Set<TableName> remade(Shortfall shortfall) {
        return survey.scope().tables().stream()
                .map(survey.scope()::targetName)
                .filter(shortfall::isDropped)
                .collect(toSet());
    }
}
