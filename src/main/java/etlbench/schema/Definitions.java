package etlbench.schema;

import static java.util.Objects.requireNonNull;

import etlbench.postgres.Names;
import etlbench.postgres.Session;
import etlbench.postgres.TableName;
import etlbench.schema.Identities.Identity;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * What {@code pg_dump --schema-only} would show, read from the catalog. Reading writes nothing, keeps no lock and needs
 * no privilege. Inside a transaction it sees that transaction's own DDL.
 */
public final class Definitions {
    /** The kinds of part. One that has its default value, such as no comment or no options, has no entry. */
    public enum Part {
        /** Every object has this entry. Its text is a view's query, a function, a sequence's options and so on. */
        OBJECT("definition"),
        COLUMN("column"),
        COLUMN_ORDER("column order"),
        /** Storage, compression, the statistics target and options. */
        COLUMN_OPTIONS("options", "of the column"),
        DEFAULT("default", "of the column"),
        NOT_NULL("NOT NULL constraint", "of the column"),
        CONSTRAINT("constraint"),
        /** One that is not a constraint's. */
        INDEX("index"),
        /** The partitioned index that it is attached to, and statistics targets. */
        INDEX_OPTIONS("options", "of the index"),
        TRIGGER("trigger"),
        RULE("rule"),
        POLICY("policy"),
        ROW_SECURITY("row-level security"),
        STATISTICS("statistics object"),
        PARTITION_KEY("partition key"),
        /** The parents, and a partition's bound. */
        INHERITANCE("parent"),
        PERSISTENCE("persistence"),
        OPTIONS("options"),
        TABLESPACE("tablespace", "of the index"),
        CLUSTER("clustering index"),
        REPLICA_IDENTITY("replica identity"),
        /** The column that a sequence belongs to. */
        OWNED_BY("owning column"),
        /** Of a publication, an operator family or a text search configuration. */
        MEMBER("member"),
        OWNER("owner", "of the"),
        /** All the grants on the object, or on one column. */
        GRANT("grants", "on the"),
        COMMENT("comment", "on the"),
        SECURITY_LABEL("security label", "on the"),
        EXTENSION_DEPENDENCY("dependency on extensions", "of the");

        private final String noun;
        private final String link;

        Part(String noun) {
            this(noun, "");
        }

        Part(String noun, String link) {
            this.noun = noun;
            this.link = link.isEmpty() ? " " : " " + link + " ";
        }

        /** Such as {@code the default of the column id}. */
        String describe(String name) {
            return "the " + noun + (name.isEmpty() ? "" : link + name);
        }

        public boolean isAccess() {
            return this == OWNER || this == GRANT;
        }

        /** Whether an entry's name starts with a kind of part, as in {@code column id} or {@code index t_pkey}. */
        public boolean namesKind() {
            return isAccess() || this == COMMENT || this == SECURITY_LABEL || this == EXTENSION_DEPENDENCY;
        }
    }

    /**
     * @param object the whole that it belongs to
     * @param name the part's, unquoted; empty where it is about the whole object
     * @param catalog with {@code oid}, the part's own address, or for a comment that of its subject; 0 if it has none
     */
    public record Entry(Identity object, Part part, String name, long catalog, long oid, String text) {}

    private static final Comparator<Entry> ORDER =
            Comparator.comparing(Entry::part).thenComparing(Entry::name);

    private final int version;
    private final Map<String, List<Entry>> byObject = new HashMap<>();

    private Definitions(int version, Collection<Entry> entries) {
        this.version = version;
        for (Entry entry : entries) {
            byObject.computeIfAbsent(key(entry.object()), key -> new ArrayList<>())
                    .add(entry);
        }
        byObject.values().forEach(parts -> parts.sort(ORDER));
    }

    /** All the objects that users have made. */
    public static Definitions read(Session session) {
        return inCatalog(session, () -> of(session, new Identities(session).all()));
    }

    /** These relations, where they exist, and the sequences that they own. */
    public static Definitions ofRelations(Session session, Collection<TableName> relations) {
        Set<TableName> names = Set.copyOf(relations);
        return inCatalog(session, () -> {
            Supplier<List<long[]>> owned = session.soon(
                    "SELECT objid, refobjid FROM pg_depend WHERE classid = 'pg_class'::regclass AND refclassid = classid"
                            + " AND deptype IN ('a', 'i') AND objid IN (SELECT seqrelid FROM pg_sequence)",
                    row -> new long[] {row.getLong(1), row.getLong(2)});
            Map<Long, Identity> all = new HashMap<>();
            Map<Long, Identity> wanted = new HashMap<>();
            for (Identity object : new Identities(session).all()) {
                if (object.catalog() == Definition.RELATIONS) {
                    all.put(object.oid(), object);
                    if (Names.parse(object.name()).filter(names::contains).isPresent()) {
                        wanted.put(object.oid(), object);
                    }
                }
            }
            for (long[] link : owned.get()) {
                if (wanted.containsKey(link[1]) && all.containsKey(link[0])) {
                    wanted.put(link[0], all.get(link[0]));
                }
            }
            return of(session, wanted.values());
        });
    }

    /** These objects, in one round trip. No other relation is opened, so a lock on one does not make this wait. */
    public static Definitions of(Session session, Collection<Identity> objects) {
        return new Definitions(session.version(), DefinitionQueries.entries(session, objects));
    }

    private static Definitions inCatalog(Session session, Supplier<Definitions> reading) {
        Definitions definitions = session.reading(DefinitionQueries.SETTINGS, reading);
        session.flush();
        return definitions;
    }

    /** The same for namesakes on servers of any version, which differ in the words that they quote. */
    public static String key(Identity object) {
        return SqlText.unquoted(object.name()) + " " + object.catalog();
    }

    /** In the order of the objects' names. */
    public List<Entry> entries() {
        return new TreeSet<>(byObject.keySet())
                .stream()
                        .flatMap(key -> requireNonNull(byObject.get(key)).stream())
                        .toList();
    }

    /** The entries of this object, or of its namesake. */
    public List<Entry> entries(Identity object) {
        return List.copyOf(byObject.getOrDefault(key(object), List.of()));
    }

    public Definitions filter(Predicate<Entry> kept) {
        return new Definitions(version, entries().stream().filter(kept).toList());
    }

    public Definitions map(UnaryOperator<Entry> change) {
        return new Definitions(version, entries().stream().map(change).toList());
    }

    /**
     * This side is the source, and the other one the target. What a dump and restore would change is no difference, such
     * as the wording of an expression. An object that one side lacks, or has as another type of object, is one.
     */
    public List<DefinitionDifference> differences(Definitions other) {
        Equivalence equivalence = new Equivalence(version, other.version);
        Set<String> keys = new TreeSet<>(byObject.keySet());
        keys.addAll(other.byObject.keySet());
        List<DefinitionDifference> differences = new ArrayList<>();
        for (String key : keys) {
            List<Entry> ours = byObject.getOrDefault(key, List.of());
            List<Entry> theirs = other.byObject.getOrDefault(key, List.of());
            if (ours.isEmpty()
                    || theirs.isEmpty()
                    || !ours.get(0)
                            .object()
                            .type()
                            .equals(theirs.get(0).object().type())) {
                differences.add(new DefinitionDifference(
                        ours.stream().findFirst(), theirs.stream().findFirst()));
            } else {
                differences.addAll(pairs(ours, theirs));
            }
        }
        differences.removeIf(equivalence::accepts);
        return differences;
    }

    private static List<DefinitionDifference> pairs(List<Entry> ours, List<Entry> theirs) {
        Function<Entry, String> key = entry ->
                entry.part() + " " + (entry.part() == Part.MEMBER ? SqlText.unquoted(entry.name()) : entry.name());
        Map<String, Entry> unmatched = new LinkedHashMap<>();
        theirs.forEach(entry -> unmatched.put(key.apply(entry), entry));
        List<DefinitionDifference> pairs = new ArrayList<>();
        for (Entry entry : ours) {
            Entry namesake = unmatched.remove(key.apply(entry));
            if (namesake == null || !namesake.text().equals(entry.text())) {
                pairs.add(new DefinitionDifference(Optional.of(entry), Optional.ofNullable(namesake)));
            }
        }
        unmatched.values().forEach(entry -> pairs.add(new DefinitionDifference(Optional.empty(), Optional.of(entry))));
        return pairs;
    }
}
