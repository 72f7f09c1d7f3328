package etlbench.schema;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import etlbench.postgres.Fingerprint;
import etlbench.postgres.Lazy;
import etlbench.postgres.Session;
import etlbench.postgres.Sql;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** What the catalog says of some objects, aspect by aspect, in words that are the same for an equal object elsewhere. */
public final class Descriptions {
    /** The aspects that decide who may do what. */
    public static final Set<String> ACCESS = Set.of("owner", "grants", "row security");

    private record Aspect(long oid, String name, String hash) {}

    private final Supplier<Map<Long, Map<String, String>>> byObject;

    /** They are read with the session's next statement. */
    public Descriptions(Session session, Collection<Long> oids) {
        Supplier<List<Aspect>> aspects = session.soon(
                Sql.script(Descriptions.class, "descriptions").replace(":objects", Sql.oids(oids)),
                row -> new Aspect(row.getLong(1), row.getString(2), row.getString(3)));
        this.byObject = new Lazy<>(() ->
                aspects.get().stream().collect(groupingBy(Aspect::oid, toMap(Aspect::name, Aspect::hash))));
    }

    /** A fingerprint of the aspects that pass the test. */
    public String fingerprint(long oid, Predicate<String> aspects) {
        Map<String, String> chosen = new TreeMap<>(of(oid));
        chosen.keySet().removeIf(aspects.negate());
        return Fingerprint.of(chosen.toString());
    }

    private Map<String, String> of(long oid) {
        return byObject.get().getOrDefault(oid, Map.of());
    }
}
