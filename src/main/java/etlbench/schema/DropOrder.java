package etlbench.schema;

import etlbench.schema.ObjectGraph.Dependency;
import etlbench.schema.ObjectGraph.Node;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Which objects need a DROP statement of their own, and an order for those that needs no CASCADE. */
public final class DropOrder {
    private final ObjectGraph graph;
    private final Set<CatalogAddress> dropped;
    private final Map<CatalogAddress, List<CatalogAddress>> members = new HashMap<>();
    private final Set<CatalogAddress> visited = new HashSet<>();
    private final List<Node> order = new ArrayList<>();

    private DropOrder(ObjectGraph graph, Set<CatalogAddress> dropped) {
        this.graph = graph;
        this.dropped = dropped;
        dropped.forEach(object ->
                members.computeIfAbsent(head(object), key -> new ArrayList<>()).add(object));
    }

    /** Event triggers come first, since they would fire for the rest. */
    public static List<Node> of(Replacement replacement) {
        DropOrder sort = new DropOrder(replacement.target(), replacement.dropped());
        replacement.dropped().forEach(sort::visit);
        sort.order.sort(Comparator.comparing(node -> !node.isType("event trigger")));
        return sort.order;
    }

    private void visit(CatalogAddress object) {
        CatalogAddress head = head(object);
        if (visited.add(head)) {
            for (CatalogAddress member : members.getOrDefault(head, List.of())) {
                graph.dependants(member).forEach(dependency -> visit(dependency.dependant()));
            }
            graph.find(head).ifPresent(order::add);
        }
    }

    /** The object whose statement drops this one. */
    private CatalogAddress head(CatalogAddress object) {
        List<Dependency> needs = graph.needs(object).stream()
                .filter(need -> dropped.contains(need.referenced()))
                .toList();
        for (Dependency need : needs) {
            if (need.isOwnership()) {
                CatalogAddress head = head(need.referenced());
                // A child table is dropped before its parent, and takes its copy of the parent's index along.
                if (!need.isInheritance()
                        || graph.find(head).filter(Node::isWhole).isEmpty()) {
                    return head;
                }
            }
        }
        return standsAlone(object, needs)
                ? object
                : needs.stream()
                        .filter(need -> need.isAutomatic() && !need.isInheritance())
                        .findFirst()
                        .map(need -> head(need.referenced()))
                        .orElse(object);
    }

    /** A part that needs another dropped object goes before its table, since two tables may need each other through theirs. */
    private boolean standsAlone(CatalogAddress object, List<Dependency> needs) {
        Node node = graph.find(object).orElse(null);
        if (node == null || graph.isOwned(object)) {
            return false;
        }
        return node.isWhole()
                || node.isType("foreign key")
                || needs.stream()
                        .filter(need -> !need.isAutomatic())
                        .flatMap(need -> graph.nearest(need.referenced()).stream())
                        // A schema goes after all that lies in it anyway.
                        .anyMatch(other ->
                                !other.isType("schema") && !other.whole().equals(node.whole()));
    }
}
