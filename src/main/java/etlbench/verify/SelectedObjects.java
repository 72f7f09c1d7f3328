package etlbench.verify;

import etlbench.postgres.Relation;
import etlbench.schema.Definition;
import etlbench.schema.Definitions;
import etlbench.schema.Dependencies;
import etlbench.schema.Dependencies.Kind;
import etlbench.schema.Dependencies.Need;
import etlbench.schema.Identities.Identity;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The objects of one side that a selection takes in. An object stands for its namesake on the other side too. */
final class SelectedObjects {
    private final Dependencies dependencies;
    private final Set<String> leftOut = new HashSet<>();
    private final Map<String, Identity> selected = new HashMap<>();

    /** @param chosen what the selection names; the sequences of those tables come with them */
    SelectedObjects(Dependencies dependencies, Collection<Relation> excluded, Predicate<Identity> chosen) {
        this.dependencies = dependencies;
        leaveOut(excluded.stream().map(Relation::oid).collect(Collectors.toSet()));
        for (Identity object : dependencies.objects()) {
            if (chosen.test(object) && add(object)) {
                dependencies.needs(object).stream()
                        .filter(need -> need.kind() == Kind.OWNED_SEQUENCE)
                        .forEach(need -> add(need.needed()));
            }
        }
    }

    /** The excluded relations, and whatever cannot exist without them. A table is left out only by name. */
    private void leaveOut(Set<Long> excluded) {
        for (int known = excluded.isEmpty() ? 0 : -1; known != leftOut.size(); ) {
            known = leftOut.size();
            for (Identity object : dependencies.objects()) {
                if ((object.catalog() == Definition.RELATIONS && excluded.contains(object.oid()))
                        || (!object.type().equals("table")
                                && dependencies.needs(object).stream()
                                        .anyMatch(need -> need.kind() == Kind.WHOLE && isLeftOut(need.needed())))) {
                    leftOut.add(Definitions.key(object));
                }
            }
        }
    }

    /** Adds the types, functions, sequences and so on that the selected objects need, at any depth, but no table or view. */
    SelectedObjects withNeeds() {
        Deque<Identity> waiting = new ArrayDeque<>(selected.values());
        while (!waiting.isEmpty()) {
            List<Need> needs = dependencies.needs(waiting.pop());
            // A part that is left behind brings nothing along.
            Set<Long> leftBehind = needs.stream()
                    .filter(need -> need.kind() == Kind.PART && isLeftOut(need.needed()))
                    .map(Need::oid)
                    .collect(Collectors.toSet());
            for (Need need : needs) {
                Identity needed = need.needed();
                boolean hasRows = needed.catalog() == Definition.RELATIONS
                        && !needed.type().equals("sequence");
                if (!hasRows && !leftBehind.contains(need.oid()) && !contains(needed) && add(needed)) {
                    waiting.add(needed);
                }
            }
        }
        return this;
    }

    private boolean add(Identity object) {
        if (isLeftOut(object)) {
            return false;
        }
        selected.put(Definitions.key(object), object);
        return true;
    }

    Collection<Identity> all() {
        return selected.values();
    }

    boolean contains(Identity object) {
        return selected.containsKey(Definitions.key(object));
    }

    boolean isLeftOut(Identity object) {
        return !leftOut.isEmpty() && leftOut.contains(Definitions.key(object));
    }
}
