package etlbench.copy;

import etlbench.postgres.Relation;
import etlbench.verify.TablePair;
import etlbench.verify.TargetRelations;
import etlbench.verify.TargetRelations.FormerChild;
import java.util.ArrayList;
import java.util.List;

/** A partitioned table whose rows are replaced as a whole would lose those of its partitions outside the selection. */
final class UnselectedPartitions {
    private UnselectedPartitions() {}

    /** @param replaced the tables whose rows the copy replaces */
    static List<String> problems(Survey survey, List<TablePair> replaced) {
        TargetRelations relations = new TargetRelations(survey.scope(), survey.targets());
        List<Relation> former =
                relations.formerChildren().stream().map(FormerChild::child).toList();
        List<String> problems = new ArrayList<>();
        for (TablePair pair : replaced) {
            Relation table = survey.targets().find(pair.targetName()).orElseThrow();
            if (!table.isPartitioned() || pair.condition().isPresent()) {
                continue;
            }
            for (Relation partition : survey.targets().withDescendants(table)) {
                if (former.contains(partition)) {
                    problems.add(partition.name() + " is outside the selection, and a partition of " + table.name()
                            + " only on the target. Detach it there, or let --mirror do so.");
                } else if (relations.excluded().contains(partition) && survey.wantsAllPartitions(pair)) {
                    problems.add("The target partitions " + table.name() + " in another way, so its excluded partition "
                            + partition.name() + " would lose its rows. Use --where instead.");
                }
            }
        }
        return problems;
    }
}
