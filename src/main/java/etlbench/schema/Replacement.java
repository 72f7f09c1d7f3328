package etlbench.schema;

import etlbench.schema.ObjectGraph.Dependency;
import etlbench.schema.ObjectGraph.Node;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * All that follows from dropping some of the target's objects and making some of the source's. What depends on a dropped
 * object is dropped too, what is dropped is made again if the source has it, and what is made needs its name to be free.
 * Whether all that is allowed is for the caller to decide.
 */
public final class Replacement {
    /** Why an object is dropped. */
    public record Cause(CatalogAddress object, Reason reason) {}

    /** What the dropped object has to do with the other one. */
    public enum Reason {
        /** The other is dropped too. */
        RESTS_ON,
        /** The other is the source's, and needs the name. */
        HAS_NAME_OF,
        /** The other is a function that changes. */
        HOLDS_RESULTS_OF
    }

    private final ObjectGraph source;
    private final ObjectGraph target;
    private final Set<CatalogAddress> dropped = new LinkedHashSet<>();
    private final Map<CatalogAddress, Cause> causes = new LinkedHashMap<>();
    private final Set<CatalogAddress> made = new LinkedHashSet<>();
    private final Deque<CatalogAddress> waiting = new ArrayDeque<>();
    private final Deque<Dependency> ownerships = new ArrayDeque<>();

    public Replacement(ObjectGraph source, ObjectGraph target) {
        this.source = source;
        this.target = target;
    }

    public ObjectGraph source() {
        return source;
    }

    public ObjectGraph target() {
        return target;
    }

    /** The target's objects, in the order in which they were found. */
    public Set<CatalogAddress> dropped() {
        return dropped;
    }

    /** The source's objects. */
    public Set<CatalogAddress> made() {
        return made;
    }

    /** None for an object that the caller asked to drop, unless the source needs its name. */
    public Optional<Cause> cause(CatalogAddress object) {
        return Optional.ofNullable(causes.get(object));
    }

    /** Whether the server drops it unasked, together with another dropped object. */
    public boolean goesAlong(CatalogAddress object) {
        return target.needs(object).stream()
                .anyMatch(need -> need.isAutomatic() && dropped.contains(need.referenced()));
    }

    /** Adds what holds results of one of the target's functions. The next call of {@link #add} finds what follows. */
    public void addStoredResults(CatalogAddress function, List<CatalogAddress> holders) {
        holders.forEach(holder -> drop(holder, new Cause(function, Reason.HOLDS_RESULTS_OF)));
    }

    /** Adds objects of the target to drop and objects of the source to make, with all that follows. */
    public void add(List<CatalogAddress> drops, List<CatalogAddress> creations) {
        drops.stream().filter(dropped::add).forEach(waiting::add);
        creations.forEach(this::make);
        while (!waiting.isEmpty() || !ownerships.isEmpty()) {
            // Owners wait until it is known which tables go.
            if (waiting.isEmpty()) {
                dropOwner(ownerships.remove());
            } else {
                follow(waiting.remove());
            }
        }
    }

    private void follow(CatalogAddress object) {
        target.dependants(object)
                .forEach(dependency -> drop(dependency.dependant(), new Cause(object, Reason.RESTS_ON)));
        target.needs(object).stream().filter(Dependency::isOwnership).forEach(ownerships::add);
        target.find(object)
                .map(Node::identity)
                .flatMap(source::namesake)
                .ifPresent(original -> make(original.address()));
    }

    /** A child table takes its copy of an index along, and the parent keeps its own. */
    private void dropOwner(Dependency ownership) {
        boolean tableGoes = target.find(ownership.dependant())
                .filter(part -> dropped.contains(part.whole().address()))
                .isPresent();
        if (!ownership.isInheritance() || !tableGoes) {
            drop(ownership.referenced(), new Cause(ownership.dependant(), Reason.RESTS_ON));
        }
    }

    private void drop(CatalogAddress object, Cause cause) {
        if (dropped.add(object)) {
            causes.put(object, cause);
            waiting.add(object);
        } else if (cause.reason() == Reason.HAS_NAME_OF && !isSamePart(cause.object(), object)) {
            causes.putIfAbsent(object, cause);
        }
    }

    /** What is only made again takes no other object's name. */
    private boolean isSamePart(CatalogAddress original, CatalogAddress copy) {
        return source.find(original)
                .map(node -> node.whole().key())
                .equals(target.find(copy).map(node -> node.whole().key()));
    }

    private void make(CatalogAddress object) {
        if (!made.add(object)) {
            return;
        }
        source.find(object)
                .map(Node::identity)
                .flatMap(target::namesake)
                .ifPresent(copy -> drop(copy.address(), new Cause(object, Reason.HAS_NAME_OF)));
        for (Dependency dependency : source.dependants(object)) {
            boolean isPart =
                    source.find(dependency.dependant()).filter(Node::isWhole).isEmpty();
            if (dependency.isAutomatic() && isPart) {
                make(dependency.dependant());
            }
        }
    }
}
