package etlbench.copy;

import etlbench.postgres.Relation;
import etlbench.schema.CatalogAddress;
import etlbench.schema.DefinitionDifference;
import etlbench.schema.Definitions.Part;
import etlbench.schema.ObjectGraph;
import etlbench.schema.ObjectGraph.Node;
import etlbench.schema.Replacement;
import etlbench.sink.Step;
import etlbench.verify.TargetRelations;
import etlbench.verify.TargetRelations.FormerChild;
import java.util.List;
import java.util.stream.Stream;

/** Takes tables and sequences outside the selection away from selected tables, as the source has done, so that they stay. */
final class Detachments {
    private final ObjectGraph target;
    private final List<FormerChild> children;
    private final List<Node> sequences;

    /** Call it before anything is dropped, so that no table takes these along. */
    Detachments(Survey survey, Replacement replacement, List<DefinitionDifference> differences) {
        this.target = replacement.target();
        this.children = new TargetRelations(survey.scope(), survey.targets()).formerChildren();
        // The sequence of an identity column cannot be taken from it.
        this.sequences = differences.stream()
                .filter(difference ->
                        difference.part() == Part.OBJECT && difference.source().isEmpty())
                .map(DefinitionDifference::object)
                .filter(object -> object.ownedSequence() && !target.isOwned(object.address()))
                .filter(sequence -> replacement
                        .source()
                        .namesake(sequence)
                        .filter(node -> node.isType("sequence"))
                        .isPresent())
                .flatMap(sequence -> target.find(sequence.address()).stream())
                .toList();
        children.forEach(former -> target.detach(
                address(former), CatalogAddress.ofRelation(former.parent().oid())));
        sequences.forEach(
                sequence -> target.detach(sequence.address(), sequence.whole().address()));
    }

    /** Whether the steps remove this difference. */
    boolean removes(DefinitionDifference difference) {
        CatalogAddress object =
                difference.target().map(entry -> entry.object().address()).orElse(null);
        return children.stream().anyMatch(former -> address(former).equals(object))
                || sequences.stream().anyMatch(sequence -> sequence.address().equals(object));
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
        return Stream.concat(
                        children.stream()
                                .map(former -> step(former.child().name().toString(), statement(former))),
                        sequences.stream()
                                .map(Node::identity)
                                .map(sequence -> step(sequence.name(), "ALTER " + sequence.sql() + " OWNED BY NONE")))
                .toList();
    }

    private static Step step(String name, String sql) {
        return new Step(Step.Phase.DEFINE, name + " stand alone", sql);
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
