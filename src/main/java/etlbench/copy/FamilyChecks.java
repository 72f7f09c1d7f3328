package etlbench.copy;

import etlbench.postgres.Names;
import etlbench.postgres.Relation;
import etlbench.schema.DefinitionDifference;
import etlbench.schema.Definitions.Part;
import etlbench.schema.ObjectGraph.Node;
import etlbench.verify.TablePair;
import etlbench.verify.TargetRelations;
import etlbench.verify.TargetRelations.FormerChild;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The changes that a copy cannot make to only a part of a family of partitions or inheritance children. */
record FamilyChecks(Survey survey) {
    /**
     * A partitioned table whose rows are replaced as a whole would lose those of its partitions outside the selection.
     *
     * @param replaced the tables whose rows the copy replaces
     */
    List<String> emptiedPartitions(List<TablePair> replaced) {
        TargetRelations relations = new TargetRelations(survey.scope(), survey.targets());
        List<Relation> former =
                relations.formerChildren().stream().map(FormerChild::child).toList();
        boolean mirrors = survey.request().mode().mirrors();
        List<String> problems = new ArrayList<>();
        for (TablePair pair : replaced) {
            Relation table = survey.targets().find(pair.targetName()).orElseThrow();
            if (!table.isPartitioned() || pair.condition().isPresent()) {
                continue;
            }
            for (Relation partition : survey.targets().withDescendants(table)) {
                if (!mirrors && former.contains(partition)) {
                    problems.add(partition.name() + " is outside the selection, and a partition of " + table.name()
                            + " only on the target. Detach it there, or let --mirror do so.");
                } else if (mirrors && isLeftOut(partition, relations) && pair.isHashedByOid(survey.source())) {
                    problems.add(table.name() + " is hash-partitioned on an enum, so its rows can be replaced only as a"
                            + " whole, with those of " + partition.name() + ". Leave out all of it, or none.");
                }
            }
        }
        return problems;
    }

    private boolean isLeftOut(Relation partition, TargetRelations relations) {
        return relations.excluded().contains(partition)
                || survey.scope().selection().excludesData(partition.name());
    }

    /** A child cannot have other columns than its parent gives it. */
    List<String> inheritedColumns(List<DefinitionDifference> differences) {
        return differences.stream()
                .filter(difference -> difference.part() == Part.COLUMN)
                .flatMap(difference -> Names.parse(difference.object().name()).flatMap(survey.targets()::find).stream()
                        .filter(table -> table.isPartition() || isInherited(difference)))
                .distinct()
                .flatMap(table -> unselectedParents(table)
                        .map(parent -> "The columns of " + table.name() + " differ, and come from " + parent.name()
                                + ", which is outside the selection. Select that table too."))
                .toList();
    }

    private static boolean isInherited(DefinitionDifference column) {
        return Stream.concat(column.source().stream(), column.target().stream())
                .anyMatch(entry -> entry.text().endsWith("(inherited)"));
    }

    /** Those that it has on both sides. */
    private Stream<Relation> unselectedParents(Relation copy) {
        List<Long> parents =
                survey.scope().source().find(copy.name()).map(Relation::parents).orElse(List.of());
        return copy.parents().stream()
                .flatMap(oid -> survey.targets().find(oid).stream())
                .flatMap(parent -> survey.scope().source().find(parent.name()).stream())
                .filter(parent -> parents.contains(parent.oid())
                        && !survey.scope().selected().contains(parent));
    }

    /**
     * A partitioned index is valid only once every partition has its own.
     *
     * @param parts the source's, which are added to tables that stay
     */
    List<String> incompleteIndexes(Collection<Node> parts) {
        Set<Relation> excluded = new TargetRelations(survey.scope(), survey.targets()).excluded();
        return parts.stream()
                .filter(part -> part.isType("index"))
                .flatMap(index -> partitions(index)
                        .filter(excluded::contains)
                        .limit(1)
                        .map(partition -> "The source has " + index
                                + ", which needs an index on the excluded partition " + partition.name()
                                + ". Create it on the target, or use --exclude-data instead."))
                .sorted()
                .toList();
    }

    private Stream<Relation> partitions(Node index) {
        Optional<Relation> table = Names.parse(index.whole().name()).flatMap(survey.targets()::find);
        return table.filter(Relation::isPartitioned).stream()
                .flatMap(parent -> survey.targets().withDescendants(parent).stream());
    }
}
