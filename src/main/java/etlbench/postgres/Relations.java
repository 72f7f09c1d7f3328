package etlbench.postgres;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Every relation that users have made in one database, read without locking any. */
public final class Relations {
    /** The start of the name of a schema in which bench keeps a job's progress. */
    public static final String LEDGER_PREFIX = "bench_ledger_";

    /** A regular expression for the schemas that are not the user's. */
    public static final String FOREIGN_SCHEMAS =
            "^(pg_.*|information_schema|" + LEDGER_PREFIX + "[0-9a-f]{16}(_[0-9a-f]{8})?)$";

    private static final String ALL = """
            SELECT c.oid, nspname, relname, relkind,
                   array_to_string(ARRAY(SELECT inhparent FROM pg_inherits WHERE inhrelid = c.oid), ' '),
                   coalesce(pg_get_expr(relpartbound, 0), ''),
                   has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT'),
                   relrowsecurity AND row_security_active(c.oid), pg_has_role(relowner, 'USAGE'),
                   EXISTS (SELECT FROM pg_depend WHERE classid = c.tableoid AND objid = c.oid AND deptype = 'e'),
                   relispopulated
            FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
            WHERE relkind IN ('r', 'p', 'v', 'm', 'S', 'f') AND nspname !~ '%s'
            ORDER BY nspname, relname""".formatted(FOREIGN_SCHEMAS);

    private final Map<Long, Relation> byOid = new LinkedHashMap<>();
    private final Map<TableName, Relation> byName = new HashMap<>();
    private final Map<Long, List<Relation>> children = new HashMap<>();

    public Relations(Session session) {
        session.each(ALL, row -> {
            List<Long> parents = new ArrayList<>();
            for (String parent : row.getString(5).split(" ")) {
                if (!parent.isEmpty()) {
                    parents.add(Long.valueOf(parent));
                }
            }
            add(new Relation(
                    row.getLong(1),
                    new TableName(row.getString(2), row.getString(3)),
                    row.getString(4).charAt(0),
                    parents,
                    row.getString(6),
                    row.getBoolean(7),
                    row.getBoolean(8),
                    row.getBoolean(9),
                    row.getBoolean(10),
                    row.getBoolean(11)));
        });
    }

    private void add(Relation relation) {
        byOid.put(relation.oid(), relation);
        byName.put(relation.name(), relation);
        for (long parent : relation.parents()) {
            children.computeIfAbsent(parent, oid -> new ArrayList<>()).add(relation);
        }
    }

    /** In the order of their names. */
    public Collection<Relation> all() {
        return byOid.values();
    }

    public Optional<Relation> find(long oid) {
        return Optional.ofNullable(byOid.get(oid));
    }

    public Optional<Relation> find(TableName name) {
        return Optional.ofNullable(byName.get(name));
    }

    /** The relation, then its partitions or heirs at every depth. */
    public List<Relation> withDescendants(Relation relation) {
        List<Relation> family = new ArrayList<>(List.of(relation));
        for (Relation child : children.getOrDefault(relation.oid(), List.of())) {
            family.addAll(withDescendants(child));
        }
        return family;
    }
}
