package etlbench.verify;

import etlbench.postgres.Relation;
import etlbench.postgres.Relations;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a selection means for the target's relations. The target may have partitions and inheritance children of its own. */
public final class TargetRelations {
    /**
     * A table outside the selection that the source has taken away from a selected parent, and the target has not.
     *
     * @param original the child as the source has it
     */
    public record FormerChild(Relation child, Relation parent, Relation original) {}

    private final Scope scope;
    private final Map<Long, List<Relation>> children = new HashMap<>();
    private final Set<Relation> excluded = new HashSet<>();
    private final Set<Relation> selected = new HashSet<>();
    private final Set<FormerChild> formerChildren = new LinkedHashSet<>();

    public TargetRelations(Scope scope, Relations target) {
        this.scope = scope;
        for (Relation relation : target.all()) {
            relation.parents()
                    .forEach(parent -> children.computeIfAbsent(parent, oid -> new ArrayList<>())
                            .add(relation));
            if (scope.selection().excludes(relation.name()) || isOwnLoadHistory(relation)) {
                excluded.addAll(target.withDescendants(relation));
            }
        }
        target.all().stream().filter(scope::covers).forEach(relation -> select(relation, false, false));
        for (Relation table : scope.tables()) {
            target.find(scope.targetName(table)).ifPresent(copy -> select(copy, true, scope.isNamed(table)));
        }
    }

    private boolean isOwnLoadHistory(Relation table) {
        return Scope.isLoadHistory(table)
                && scope.source()
                        .find(table.name())
                        .filter(scope.selected()::contains)
                        .isEmpty();
    }

    /** --schema does not take in an inheritance child that lies in another schema. */
    private void select(Relation relation, boolean withPartitions, boolean withInheritanceChildren) {
        if (excluded.contains(relation)) {
            return;
        }
        selected.add(relation);
        for (Relation child : children.getOrDefault(relation.oid(), List.of())) {
            Relation unselected = scope.source()
                    .find(child.name())
                    .filter(original -> original.isTable() || original.kind() == 'f')
                    .filter(original -> !scope.selected().contains(original))
                    .orElse(null);
            if (unselected == null) {
                if (child.isPartition() ? withPartitions : withInheritanceChildren) {
                    select(child, withPartitions, withInheritanceChildren);
                }
            } else if (!excluded.contains(child) && !hasParent(unselected, relation)) {
                formerChildren.add(new FormerChild(child, relation, unselected));
            }
        }
    }

    private boolean hasParent(Relation original, Relation parent) {
        return original.parents().stream()
                .flatMap(oid -> scope.source().find(oid).stream())
                .anyMatch(found -> found.name().equals(parent.name()));
    }

    /** Those that {@code --exclude} names with their descendants, and the history of {@code bench load}. */
    public Set<Relation> excluded() {
        return excluded;
    }

    public Set<Relation> selected() {
        return selected;
    }

    public List<FormerChild> formerChildren() {
        return List.copyOf(formerChildren);
    }
}
