package etlbench.copy;

import static java.util.Objects.requireNonNull;

import etlbench.postgres.Relation;
import etlbench.schema.AlterStatements;
import etlbench.schema.CatalogAddress;
import etlbench.schema.DefinitionDifference;
import etlbench.schema.ObjectGraph;
import etlbench.schema.ObjectGraph.Node;
import etlbench.schema.Replacement;
import etlbench.schema.Roles;
import etlbench.sink.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Plans the changes to definitions that the target has, and tells the shortfall what the dump must then bring. */
final class Redefiner {
    private final Survey survey;
    private final Shortfall shortfall;
    private final List<String> problems;
    private final Replacement replacement;

    Redefiner(Survey survey, Shortfall shortfall, List<String> problems) {
        this.survey = survey;
        this.shortfall = shortfall;
        this.problems = problems;
        this.replacement = new Replacement(
                new ObjectGraph(survey.source(), survey.sourceObjects().get()),
                new ObjectGraph(survey.target(), survey.targetObjects().get()));
    }

    /** Makes these tables anew, with the selected views and functions that rest on them. Other tables stay as they are. */
    Redefinition remake(List<Relation> misfits, List<Step> labels) {
        Set<Long> selected = new Dependants(survey).selectedOnTarget();
        List<CatalogAddress> tables = misfits.stream()
                .flatMap(table -> survey.targets().withDescendants(table).stream())
                .filter(table -> selected.contains(table.oid()))
                .map(table -> CatalogAddress.ofRelation(table.oid()))
                .toList();
        replacement.add(tables, List.of());
        Predicate<Node> comesBack = node -> !node.whole().type().equals("table")
                && replacement
                        .source()
                        .namesake(node.whole())
                        .filter(original -> shortfall.isSelected(original.whole()))
                        .isPresent()
                && (replacement.dropped().contains(node.whole().address())
                        || (node.isType("publication relation")
                                && replacement
                                        .source()
                                        .namesake(node.identity())
                                        .isPresent()));
        Drops drops = drop(
                node -> tables.contains(node.whole().address()) || comesBack.test(node),
                node -> shortfall.isSelected(node.whole()) || node.isType("publication relation"));
        shortfall.addParts(drops.replaced().stream()
                .filter(node -> node.isType("publication relation"))
                .flatMap(node -> replacement.source().namesake(node.identity()).stream())
                .map(Node::address)
                .toList());
        RemadeAccess access = new RemadeAccess(survey, drops);
        problems.addAll(access.problems());
        return new Redefinition(labels, drops.steps(List.of()), access.steps(), true, drops.removals(), List.of());
    }

    Redefinition mirror(List<DefinitionDifference> differences, Roles roles) {
        Detachments detachments = new Detachments(survey, replacement, differences);
        Mirror mirror = new Mirror(
                survey,
                differences.stream().filter(Predicate.not(detachments::removes)).toList(),
                replacement);
        replacement.add(detachments.foreignKeys(), List.of());
        Drops drops = drop(mirror::selectsOnTarget, mirror::selectsOnSource);
        Alterations alterations = new Alterations(survey, replacement, roles, mirror.altered());
        shortfall.replaceInPlace(mirror.replacedInPlace());
        Predicate<Relation> stays = table -> !replacement.dropped().contains(CatalogAddress.ofRelation(table.oid()))
                && !detachments.takesAway(table);
        mirror.appended().forEach((table, columns) -> {
            shortfall.alterInPlace(table, columns.sql(stays));
            problems.addAll(columns.problems(stays));
        });

        Map<CatalogAddress, Node> parts = new HashMap<>();
        for (CatalogAddress made : replacement.made()) {
            replacement.source().find(made).filter(mirror::selectsOnSource).ifPresent(node -> {
                if (node.isWhole()) {
                    shortfall.addWanted(made);
                } else if (mirror.stays(node.whole())) {
                    parts.put(made, node);
                }
            });
        }
        FamilyChecks families = new FamilyChecks(survey);
        problems.addAll(families.inheritedColumns(differences));
        problems.addAll(families.incompleteIndexes(parts.values()));
        boolean addsParts = !parts.isEmpty() || !mirror.appended().isEmpty();
        List<Step> before = new ArrayList<>(drops.steps(detachments.steps()));
        before.addAll(alterations.before());
        List<Step> after = new ArrayList<>(takeInlineParts(parts));
        after.addAll(alterations.after());
        after.addAll(new RemadeAccess(survey, drops).steps());
        shortfall.addParts(parts.keySet());
        parts.values().forEach(part -> shortfall.addWanted(part.whole().address()));

        // A first copy may set up the schema public, in steps that wait for its last transaction anyway.
        boolean alters = before.stream().anyMatch(step -> step.phase() != Step.Phase.FINISH)
                || (!shortfall.takesDatabaseSettings() && !(before.isEmpty() && after.isEmpty()));
        boolean changesExisting =
                alters || addsParts || !mirror.replacedInPlace().isEmpty();
        List<String> redefinitions = changesExisting || !mirror.labels().isEmpty()
                ? new ChangedDefinitions(replacement, mirror::selectsOnTarget).lines(differences)
                : List.of();
        return new Redefinition(mirror.labels(), before, after, changesExisting, drops.removals(), redefinitions);
    }

    /** Removes the defaults and checks from the parts, and returns the steps that add them. */
    private List<Step> takeInlineParts(Map<CatalogAddress, Node> parts) {
        List<Step> steps = new ArrayList<>();
        new AlterStatements(survey.source(), survey.target())
                .addingInlineParts(parts.keySet())
                .forEach((address, sql) -> {
                    Node part = requireNonNull(parts.remove(address));
                    Step.Phase phase = part.isType("constraint") ? Step.Phase.CONSTRAINT : Step.Phase.DEFINE;
                    steps.add(new Step(phase, part.toString(), Phases.settings(phase) + sql));
                    shortfall.addNeedsOf(List.of(address, part.whole().address()));
                });
        return steps;
    }

    private Drops drop(Predicate<Node> replaceable, Predicate<Node> selectedOnSource) {
        Drops drops = new Drops(survey, replacement, replaceable, selectedOnSource);
        problems.addAll(drops.problems());
        shortfall.drop(drops);
        return drops;
    }
}
