package etlbench.sync;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** How foreign keys order the tables that change. */
final class TableOrder {
    private final Map<StagedChange, Set<StagedChange>> parents = new LinkedHashMap<>();

    TableOrder(List<StagedChange> changes, List<ForeignKey> keys) {
        changes.forEach(change -> parents.put(change, new LinkedHashSet<>()));
        for (ForeignKey key : keys) {
            List<StagedChange> referred =
                    changes.stream().filter(key.parent()::includes).toList();
            changes.stream()
                    .filter(key.child()::includes)
                    .forEach(child -> parentsOf(child).addAll(referred));
        }
    }

    /** Each table after those that it refers to, as far as cycles allow. */
    List<StagedChange> parentsFirst() {
        List<StagedChange> order = new ArrayList<>();
        Set<StagedChange> seen = new HashSet<>();
        parents.keySet().forEach(change -> visit(change, seen, order));
        return order;
    }

    boolean refersToItself(StagedChange change) {
        return parentsOf(change).contains(change);
    }

    /** Whether the key's parent refers back to its child, through any number of tables. */
    boolean isOnCycle(ForeignKey key) {
        Set<StagedChange> reached = new HashSet<>();
        parents.keySet().stream()
                .filter(key.parent()::includes)
                .forEach(parent -> visit(parent, reached, new ArrayList<>()));
        return reached.stream().anyMatch(key.child()::includes);
    }

    private void visit(StagedChange change, Set<StagedChange> seen, List<StagedChange> order) {
        if (seen.add(change)) {
            parentsOf(change).forEach(parent -> visit(parent, seen, order));
            order.add(change);
        }
    }

    private Set<StagedChange> parentsOf(StagedChange change) {
        return requireNonNull(parents.get(change));
    }
}
