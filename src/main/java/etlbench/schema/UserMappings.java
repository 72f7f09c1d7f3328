package etlbench.schema;

import etlbench.postgres.Session;
import etlbench.schema.Definitions.Entry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A dump gives a user mapping neither an address nor a server that it needs, and has only the options that its role may read. */
public final class UserMappings {
    private static final long CATALOG = 1418;

    private record Mapping(long oid, long server) {}

    private UserMappings() {}

    /** The same entries, with those two filled in. */
    static List<Definition> identified(List<Definition> entries, Session source) {
        if (entries.stream().noneMatch(entry -> entry.isKind("USER MAPPING"))) {
            return entries;
        }
        Map<String, Mapping> byName = new HashMap<>();
        source.each(
                "SELECT format('USER MAPPING %s SERVER %s', usename, srvname), umid, srvid FROM pg_user_mappings",
                row -> byName.put(row.getString(1), new Mapping(row.getLong(2), row.getLong(3))));
        return entries.stream()
                .map(entry -> {
                    Mapping mapping = entry.isKind("USER MAPPING") ? byName.get(entry.name()) : null;
                    return mapping == null ? entry : identified(entry, mapping, entries);
                })
                .toList();
    }

    private static Definition identified(Definition entry, Mapping mapping, List<Definition> entries) {
        List<Integer> server = entries.stream()
                .filter(other -> other.isKind("SERVER") && other.oid() == mapping.server())
                .map(Definition::id)
                .toList();
        return new Definition(
                entry.id(),
                CATALOG,
                mapping.oid(),
                entry.kind(),
                entry.schema(),
                entry.name(),
                entry.owner(),
                server,
                entry.sql());
    }

    /** Whether the session's role may not read the options, and so the password, of this user mapping. */
    public static boolean hidesOptions(Session session, Identities.Identity mapping) {
        return Definitions.of(session, List.of(mapping)).entries().stream()
                .map(Entry::text)
                .anyMatch(text -> text.contains(Equivalence.HIDDEN_OPTIONS));
    }
}
