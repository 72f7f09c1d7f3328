package etlbench.schema;

import etlbench.postgres.Session;
import etlbench.postgres.Sql;
import etlbench.schema.Identities.Identity;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The objects of one database with their parts, and which depends on which. */
public final class ObjectGraph {
    /**
     * An object or a part that has a name of its own. What the server makes along the way, such as a row type, has no node.
     *
     * @param whole the object of which it is a part, or itself
     * @param dropping the statement that drops it
     */
    public record Node(Identity identity, Identity whole, String dropping) {
        public CatalogAddress address() {
            return identity.address();
        }

        public boolean isWhole() {
            return identity.equals(whole);
        }

        public boolean isType(String... types) {
            return List.of(types).contains(identity.type());
        }

        @Override
        public String toString() {
            return identity.toString();
        }
    }

    /** @param kind {@code pg_depend.deptype} */
    record Dependency(CatalogAddress dependant, CatalogAddress referenced, char kind) {
        /** Whether the dependant cannot be dropped by itself. */
        boolean isOwnership() {
            return kind == 'i' || kind == 'e' || isInheritance();
        }

        /** Whether the dependant is a child table's copy of its parent's index, constraint or trigger. */
        boolean isInheritance() {
            return kind == 'P';
        }

        /** Whether dropping the referenced object takes the dependant along, with no CASCADE. */
        boolean isAutomatic() {
            return kind != 'n';
        }
    }

    private final Map<CatalogAddress, Node> byAddress = new HashMap<>();
    private final Map<String, Node> byKey = new HashMap<>();
    private final Map<CatalogAddress, List<Dependency>> dependants = new HashMap<>();
    private final Map<CatalogAddress, List<Dependency>> needs = new HashMap<>();

    public ObjectGraph(Session session, Identities objects) {
        Map<Long, String> resets = new HashMap<>();
        session.each(script("default-privileges"), row -> resets.put(row.getLong(1), row.getString(2)));
        for (Identity object : objects.all()) {
            String reset = object.type().equals("default acl") ? resets.get(object.oid()) : null;
            add(new Node(object, object, reset == null ? object.dropping() : reset));
        }
        String wholes = Sql.oids(objects.all().stream().map(Identity::oid).toList());
        session.each(script("part-names").replace(":wholes", wholes).replace(":parts", script("parts")), row -> {
            Node whole = byAddress.get(new CatalogAddress(row.getLong(3), row.getLong(4)));
            if (whole != null) {
                Identity part = new Identity(
                        row.getLong(1),
                        row.getLong(2),
                        row.getString(5),
                        whole.whole().schema(),
                        row.getString(6),
                        false);
                add(new Node(part, whole.whole(), row.getString(7)));
            }
        });
        session.each(script("dependencies"), row -> {
            Dependency dependency = new Dependency(
                    new CatalogAddress(row.getLong(1), row.getLong(2)),
                    new CatalogAddress(row.getLong(3), row.getLong(4)),
                    row.getString(5).charAt(0));
            dependants
                    .computeIfAbsent(dependency.referenced(), key -> new ArrayList<>())
                    .add(dependency);
            needs.computeIfAbsent(dependency.dependant(), key -> new ArrayList<>())
                    .add(dependency);
        });
    }

    private static String script(String name) {
        return Sql.script(ObjectGraph.class, name);
    }

    private void add(Node node) {
        byAddress.put(node.address(), node);
        byKey.put(node.identity().key(), node);
    }

    public Optional<Node> find(CatalogAddress address) {
        return Optional.ofNullable(byAddress.get(address));
    }

    /** What has the name of an object of another database. A table and a view can be namesakes, since they cannot share one. */
    public Optional<Node> namesake(Identity other) {
        return Optional.ofNullable(byKey.get(other.key()));
    }

    /** Whether it comes and goes only with another object, as a key's index does. */
    public boolean isOwned(CatalogAddress address) {
        return needs(address).stream().anyMatch(Dependency::isOwnership);
    }

    /** Its node, or else that of the object which owns it. */
    public Optional<Node> nearest(CatalogAddress address) {
        return find(address)
                .or(() -> needs(address).stream()
                        .filter(Dependency::isOwnership)
                        .findFirst()
                        .flatMap(owner -> nearest(owner.referenced())));
    }

    /** The nodes that it depends on directly. */
    public List<Node> referenced(CatalogAddress address) {
        return needs(address).stream()
                .flatMap(need -> find(need.referenced()).stream())
                .toList();
    }

    /** The objects that depend on it directly, or that have a part which does. */
    public List<Node> users(CatalogAddress address) {
        return dependants(address).stream()
                .flatMap(dependency -> nearest(dependency.dependant()).stream())
                .flatMap(node -> find(node.whole().address()).stream())
                .distinct()
                .toList();
    }

    /** The foreign keys that refer to a partition through its parent. The server checks them when it is detached. */
    public List<CatalogAddress> keysThroughParent(CatalogAddress partition) {
        return dependants(partition).stream()
                .filter(dependency -> !dependency.isAutomatic() && isOwned(dependency.dependant()))
                .map(Dependency::dependant)
                .filter(key ->
                        find(key).filter(node -> node.isType("foreign key")).isPresent())
                .toList();
    }

    /** Forgets what ties a table to its parent, as DETACH PARTITION or NO INHERIT will. */
    public void detach(CatalogAddress child, CatalogAddress parent) {
        List<CatalogAddress> members = new ArrayList<>(List.of(child));
        dependants(child).forEach(dependency -> members.add(dependency.dependant()));
        for (CatalogAddress member : members) {
            for (Dependency need : List.copyOf(needs(member))) {
                boolean ties = member.equals(child)
                        ? need.referenced().equals(parent)
                        : need.isInheritance() && isPartOf(need.referenced(), parent);
                if (ties) {
                    needs(member).remove(need);
                    dependants(need.referenced()).remove(need);
                }
            }
        }
    }

    private boolean isPartOf(CatalogAddress part, CatalogAddress whole) {
        return find(part).filter(node -> node.whole().address().equals(whole)).isPresent();
    }

    List<Dependency> dependants(CatalogAddress address) {
        return dependants.getOrDefault(address, List.of());
    }

    List<Dependency> needs(CatalogAddress address) {
        return needs.getOrDefault(address, List.of());
    }
}
