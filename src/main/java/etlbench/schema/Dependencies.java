package etlbench.schema;

import etlbench.postgres.Session;
import etlbench.schema.Identities.Identity;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** The objects of a database and which of them need which, read from the catalog without opening any relation. */
public final class Dependencies {
    /** How one object needs another. */
    public enum Kind {
        /** It cannot exist without the other. */
        WHOLE,
        /** A part of it, such as a trigger, cannot. */
        PART,
        /** It is a function whose body names the other. */
        CALL,
        /** It is a table, and the other is a sequence of one of its columns. */
        OWNED_SEQUENCE
    }

    /** The catalog and the OID are those of the part that has the need. */
    public record Need(Kind kind, long catalog, long oid, Identity needed) {}

    private record Link(String kind, CatalogAddress from, CatalogAddress to) {}

    private final Map<CatalogAddress, Identity> objects = new HashMap<>();
    private final Map<CatalogAddress, CatalogAddress> parts = new HashMap<>();
    private final Map<CatalogAddress, CatalogAddress> within = new HashMap<>();
    private final Map<CatalogAddress, List<Need>> needs = new HashMap<>();

    /** @param calls whether to search the bodies of functions too */
    public Dependencies(Session session, boolean calls) {
        Supplier<List<Link>> links = session.soon(
                DefinitionQueries.SETTINGS,
                DefinitionQueries.script("dependencies", session.version()).replace(":calls", Boolean.toString(calls)),
                row -> new Link(
                        row.getString(1),
                        new CatalogAddress(row.getLong(2), row.getLong(3)),
                        new CatalogAddress(row.getLong(4), row.getLong(5))));
        new Identities(session).all().forEach(object -> objects.put(CatalogAddress.of(object), object));
        for (Link link : links.get()) {
            if (link.kind().equals("part")) {
                parts.put(link.from(), link.to());
            } else if (link.kind().equals("within")) {
                within.put(link.from(), link.to());
            }
        }
        for (Link link : links.get()) {
            switch (link.kind()) {
                case "needs" -> add(parts.containsKey(link.from()) ? Kind.PART : Kind.WHOLE, link.from(), link.to());
                case "calls" -> add(Kind.CALL, link.from(), link.to());
                case "owned" -> {
                    add(Kind.OWNED_SEQUENCE, link.to(), link.from());
                    add(Kind.WHOLE, link.from(), link.to());
                }
                default -> {}
            }
        }
    }

    private void add(Kind kind, CatalogAddress from, CatalogAddress to) {
        whole(from)
                .ifPresent(object -> whole(to)
                        .filter(needed -> !CatalogAddress.of(needed).equals(CatalogAddress.of(object)))
                        .ifPresent(needed -> needs.computeIfAbsent(CatalogAddress.of(object), key -> new ArrayList<>())
                                .add(new Need(kind, from.catalog(), from.oid(), needed))));
    }

    private Optional<Identity> whole(CatalogAddress address) {
        return Optional.ofNullable(objects.get(address))
                .or(() -> Optional.ofNullable(parts.getOrDefault(address, within.get(address)))
                        .flatMap(this::whole));
    }

    public Collection<Identity> objects() {
        return objects.values();
    }

    /** What the object and its parts need, schemas apart. An extension stands for its members. */
    public List<Need> needs(Identity object) {
        return needs.getOrDefault(CatalogAddress.of(object), List.of());
    }

    /** What the entry's part needs. */
    public List<Identity> needs(Definitions.Entry entry) {
        return needs(entry.object()).stream()
                .filter(need ->
                        need.kind() == Kind.PART && need.catalog() == entry.catalog() && need.oid() == entry.oid())
                .map(Need::needed)
                .toList();
    }
}
