package etlbench.copy;

import etlbench.postgres.Names;
import etlbench.postgres.Relation;
import etlbench.schema.DefinitionDifference;
import etlbench.schema.Definitions.Part;
import etlbench.schema.ObjectGraph.Node;
import etlbench.verify.TargetRelations;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The changes that a mirror cannot make to only a part of a family of partitions or inheritance children. */
record FamilyChecks(Survey survey) {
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
