package etlbench.copy;

import etlbench.postgres.Relation;
import etlbench.schema.CatalogAddress;
import etlbench.schema.ObjectGraph;
import etlbench.sink.Step;
import etlbench.verify.TargetRelations;
import etlbench.verify.TargetRelations.FormerChild;
import java.util.List;

/** Takes tables outside the selection away from their selected parents, as the source has done. They keep their rows. */
final class Detachments {
    private final ObjectGraph target;
    private final List<FormerChild> children;

    /** Call it before anything is dropped, so that a parent does not take these children along. */
    Detachments(Survey survey, ObjectGraph target) {
        this.target = target;
        this.children = new TargetRelations(survey.scope(), survey.targets()).formerChildren();
        children.forEach(former -> target.detach(
                address(former), CatalogAddress.ofRelation(former.parent().oid())));
    }

    /** The target's old rows may still refer to a partition, so these are dropped first and made again afterwards. */
    List<CatalogAddress> foreignKeys() {
        return children.stream()
                .flatMap(former -> target.keysThroughParent(address(former)).stream())
                .toList();
    }

    boolean takesAway(Relation table) {
        return children.stream().anyMatch(former -> former.child().equals(table));
    }

    List<Step> steps() {
        return children.stream()
                .map(former ->
                        new Step(Step.Phase.DEFINE, former.child().name() + " a table of its own", statement(former)))
                .toList();
    }

    private static String statement(FormerChild former) {
        String child = former.child().name().sql();
        String parent = former.parent().name().sql();
        return former.child().isPartition()
                ? "ALTER TABLE " + parent + " DETACH PARTITION " + child
                : "ALTER TABLE " + child + " NO INHERIT " + parent;
    }

    private static CatalogAddress address(FormerChild former) {
        return CatalogAddress.ofRelation(former.child().oid());
    }
}
