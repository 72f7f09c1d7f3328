package etlbench.verify;

import etlbench.postgres.Relation;
import etlbench.postgres.Relations;
import etlbench.postgres.Session;
import etlbench.schema.Definition;
import etlbench.schema.Dependencies;
import etlbench.schema.Identities.Identity;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The target's excluded objects and all that they need, which are no difference if the source lacks them. */
final class KeptObjects {
    // These come and go with the parent's, also on a table that is excluded.
    private static final String INHERITED_PARTS =
            "SELECT objid FROM pg_depend WHERE deptype = 'P' UNION ALL SELECT oid FROM pg_constraint WHERE NOT conislocal";

    private final Session target;
    private final Relations relations;
    private final Map<Long, Identity> relationsByOid = new HashMap<>();
    private final Set<Identity> kept = new HashSet<>();
    private final Set<String> schemas = new HashSet<>();

    /** @param followsSource such an object gets the source's definition, so what it needs now does not count */
    KeptObjects(
            Session target,
            Relations relations,
            Dependencies dependencies,
            Predicate<Identity> excluded,
            Predicate<Identity> followsSource) {
        this.target = target;
        this.relations = relations;
        dependencies.objects().stream()
                .filter(object -> object.catalog() == Definition.RELATIONS)
                .forEach(relation -> relationsByOid.put(relation.oid(), relation));
        Deque<Identity> waiting = new ArrayDeque<>(
                dependencies.objects().stream().filter(excluded).toList());
        Set<Long> inherited =
                waiting.isEmpty() ? Set.of() : Set.copyOf(target.list(INHERITED_PARTS, row -> row.getLong(1)));
        while (!waiting.isEmpty()) {
            Identity object = waiting.pop();
            if (!followsSource.test(object) && kept.add(object)) {
                schemas.add(schema(object));
                dependencies.needs(object).stream()
                        .filter(need -> !inherited.contains(need.oid()))
                        .forEach(need -> waiting.add(need.needed()));
                partitions(object).forEach(waiting::add);
            }
        }
    }

    boolean contains(Identity object) {
        return object.type().equals("schema") ? schemas.contains(object.schema()) : kept.contains(object);
    }

    private String schema(Identity object) {
        return object.type().equals("extension")
                ? target.text(
                        "SELECT nspname FROM pg_extension e JOIN pg_namespace n ON n.oid = extnamespace WHERE e.oid = ?::oid",
                        object.oid())
                : object.schema();
    }

    /** They hold the rows of a table that is kept. */
    private Stream<Identity> partitions(Identity object) {
        return relations.find(object.oid()).stream()
                .filter(table -> object.catalog() == Definition.RELATIONS && table.isPartitioned())
                .flatMap(table -> relations.withDescendants(table).stream())
                .map(Relation::oid)
                .flatMap(oid -> Stream.ofNullable(relationsByOid.get(oid)));
    }
}
