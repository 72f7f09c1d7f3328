package etlbench.schema;

import static java.util.stream.Collectors.joining;

import etlbench.postgres.Names;
import etlbench.postgres.Relations;
import etlbench.postgres.Session;
import etlbench.postgres.TableName;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The objects that users have made in a database, each by a name that means the same in another one. Parts of a table,
 * such as its indexes, are not listed, and neither is what an extension or the server makes along the way.
 */
public final class Identities {
    private static final List<String> CATALOGS = List.of(
            "pg_namespace",
            "pg_extension",
            "pg_type",
            "pg_proc",
            "pg_operator",
            "pg_opclass",
            "pg_opfamily",
            "pg_cast",
            "pg_collation",
            "pg_conversion",
            "pg_language",
            "pg_transform",
            "pg_am",
            "pg_ts_config",
            "pg_ts_dict",
            "pg_ts_parser",
            "pg_ts_template",
            "pg_foreign_data_wrapper",
            "pg_foreign_server",
            "pg_event_trigger",
            "pg_publication",
            "pg_default_acl");

    private static final String ALL = """
            SELECT o.catalog::oid, o.oid, i.type, coalesce(CASE i.type WHEN 'schema' THEN i.name ELSE i.schema END, ''), i.identity,
                   EXISTS (SELECT FROM pg_depend WHERE classid = o.catalog AND objid = o.oid AND deptype IN ('a', 'i')
                           AND i.type = 'sequence')
            FROM (%s
                  UNION ALL SELECT tableoid, oid FROM pg_class WHERE oid >= 16384 AND relkind IN ('r', 'p', 'v', 'm', 'S', 'f')
                  UNION ALL SELECT 'pg_user_mapping'::regclass, umid FROM pg_user_mappings
                  UNION ALL SELECT tableoid, oid FROM pg_namespace WHERE nspname = 'public' AND oid < 16384) o(catalog, oid),
                 pg_identify_object(o.catalog, o.oid, 0) i
            WHERE NOT EXISTS (SELECT FROM pg_depend WHERE classid = o.catalog AND objid = o.oid AND objsubid = 0
                              AND (deptype = 'e' OR (deptype = 'i' AND o.catalog <> 'pg_class'::regclass)))
              AND coalesce(CASE i.type WHEN 'schema' THEN i.name ELSE i.schema END, '') !~ '%s'""".formatted(
                    CATALOGS.stream()
                            .map(catalog -> "SELECT tableoid, oid FROM " + catalog + " WHERE oid >= 16384")
                            .collect(joining(" UNION ALL ")),
                    Relations.FOREIGN_SCHEMAS);

    /**
     * @param type such as {@code table} or {@code function}
     * @param schema the one it lies in, or is; empty if neither
     * @param name qualified and quoted, with any argument types
     * @param ownedSequence whether it is a sequence that belongs to a column
     */
    public record Identity(long catalog, long oid, String type, String schema, String name, boolean ownedSequence) {
        /** The same for its namesake in another database. */
        public String key() {
            return Definitions.key(this);
        }

        public CatalogAddress address() {
            return new CatalogAddress(catalog, oid);
        }

        /** Its type and name as ALTER, COMMENT and DROP take them. */
        public String sql() {
            return switch (type) {
                case "user mapping" ->
                    "USER MAPPING FOR " + name.replaceFirst("^(\"(?:[^\"]|\"\")*\"|\\S+) on server ", "$1 SERVER ");
                case "foreign-data wrapper" -> "FOREIGN DATA WRAPPER " + name;
                case "transform" -> "TRANSFORM " + name.replace(" on language ", " LANGUAGE ");
                case "aggregate" -> "ROUTINE " + name;
                case "statistics object" -> "STATISTICS " + name;
                case "foreign key" -> "CONSTRAINT " + name;
                default -> type + " " + name;
            };
        }

        public String dropping() {
            return "DROP " + sql();
        }

        public Identity named(String other) {
            return new Identity(catalog, oid, type, schema, other, ownedSequence);
        }

        @Override
        public String toString() {
            return "the " + type + " " + name;
        }
    }

    private final Map<List<Long>, Identity> byAddress = new LinkedHashMap<>();
    private final Map<String, Identity> byName = new HashMap<>();

    public Identities(Session session) {
        session.each(ALL, row -> {
            String schema = Names.parse(row.getString(4)).map(TableName::name).orElse("");
            Identity identity = new Identity(
                    row.getLong(1), row.getLong(2), row.getString(3), schema, row.getString(5), row.getBoolean(6));
            byAddress.put(List.of(identity.catalog(), identity.oid()), identity);
            byName.put(identity.key(), identity);
        });
    }

    public Collection<Identity> all() {
        return byAddress.values();
    }

    public Optional<Identity> of(Definition definition) {
        return Optional.ofNullable(byAddress.get(List.of(definition.catalog(), definition.oid())));
    }

    /** Whether this database has an object of that other database's kind and name. */
    public boolean has(Identity other) {
        return namesake(other).isPresent();
    }

    public Optional<Identity> namesake(Identity other) {
        return Optional.ofNullable(byName.get(other.key()));
    }
}
