package etlbench.swap;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import etlbench.postgres.Fingerprint;
import etlbench.postgres.Relation;
import etlbench.postgres.Session;
import etlbench.postgres.Sql;
import etlbench.postgres.TableName;
import etlbench.sink.Ledger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Which tables can be swapped for copies, and how those copies are made. A copy has its table's name, in a schema that
 * belongs to the ledger, so its indexes and keys need no other names either.
 *
 * @param copies each table that is swapped, with its copy. A partitioned table comes with all its partitions.
 * @param materializedViews those that read the tables, and so are made again
 * @param creating the statements that make the copies, in order
 * @param obstacles why each of the other tables cannot be swapped
 */
public record SwapPlan(
        Map<TableName, TableName> copies,
        List<TableName> materializedViews,
        List<String> creating,
        Map<TableName, String> obstacles) {
    public static final SwapPlan NONE = new SwapPlan(Map.of(), List.of(), List.of(), Map.of());

    private record Tie(long table, long other, String reason) {}

    /**
     * Tables that foreign keys or partitions tie together are swapped together, or not at all.
     *
     * @param candidates the tables whose rows are all replaced, the partitioned tables above them, and the
     *     materialized views that may be emptied
     * @param excluded those of them that must not be swapped, with the reason
     * @param rehearsed whether the session's transaction has made objects that it will roll back
     */
    public static SwapPlan of(
            Session target, List<Relation> candidates, Map<Long, String> excluded, Ledger ledger, boolean rehearsed) {
        if (candidates.isEmpty()) {
            return NONE;
        }
        Map<Long, TableName> names = candidates.stream().collect(toMap(Relation::oid, Relation::name));
        List<Tie> ties = ties(target, names.keySet(), rehearsed);
        Map<Long, String> reasons = new HashMap<>(excluded);
        ties.stream()
                .filter(tie -> !names.containsKey(tie.other()))
                .forEach(tie -> reasons.putIfAbsent(tie.table(), tie.reason()));
        Map<TableName, String> obstacles = new LinkedHashMap<>();
        candidates.stream()
                .filter(table -> reasons.containsKey(table.oid()))
                .forEach(table -> obstacles.put(table.name(), requireNonNull(reasons.get(table.oid()))));

        Set<Long> blocked = withTiedTables(reasons.keySet(), ties, names.keySet());
        Map<TableName, TableName> copies = new LinkedHashMap<>();
        List<Long> oids = new ArrayList<>();
        for (Relation table : candidates) {
            if (table.isTable() && !blocked.contains(table.oid())) {
                copies.put(table.name(), ledger.copyOf(table.name()));
                oids.add(table.oid());
            }
        }
        Set<Long> affected = withTiedTables(Set.copyOf(oids), ties, names.keySet());
        List<TableName> views = candidates.stream()
                .filter(view -> !view.isTable() && affected.contains(view.oid()))
                .map(Relation::name)
                .toList();
        return new SwapPlan(copies, views, creating(target, oids, List.copyOf(copies.values())), obstacles);
    }

    private static List<Tie> ties(Session target, Collection<Long> tables, boolean rehearsed) {
        return target.list(
                script("obstacles", tables).replace(":rehearsed", Boolean.toString(rehearsed)),
                row -> new Tie(row.getLong(1), row.getLong(2), row.getString(3)));
    }

    /** Why exactly these tables cannot be swapped now, if they cannot. */
    static Optional<String> obstacle(Session target, List<Long> tables) {
        return ties(target, tables, false).stream()
                .filter(tie -> !tables.contains(tie.other()))
                .findFirst()
                .map(tie -> target.text("SELECT ?::oid::regclass::text", tie.table()) + " has changed meanwhile, and "
                        + tie.reason());
    }

    private static Set<Long> withTiedTables(Set<Long> tables, List<Tie> ties, Set<Long> candidates) {
        Set<Long> found = new HashSet<>(tables);
        for (int known = -1; known != found.size(); ) {
            known = found.size();
            for (Tie tie : ties) {
                if (candidates.contains(tie.other()) && (found.contains(tie.table()) || found.contains(tie.other()))) {
                    found.addAll(List.of(tie.table(), tie.other()));
                }
            }
        }
        return found;
    }

    private static List<String> creating(Session target, List<Long> tables, List<TableName> copies) {
        List<String> schemas = copies.stream().map(TableName::schema).toList();
        List<String> statements = new ArrayList<>();
        schemas.stream()
                .distinct()
                .forEach(schema ->
                        statements.add("CREATE SCHEMA " + schema + ";" + Ledger.revokingDefaultGrants(schema)));
        // The tables' names go in last, so that none is taken for a placeholder.
        statements.addAll(target.texts(script("copies", tables)
                .replace(":schemas", Sql.texts(schemas))
                .replace(
                        ":copies", Sql.texts(copies.stream().map(TableName::sql).toList()))));
        return statements;
    }

    static String script(String name, Collection<Long> tables) {
        return Sql.script(SwapPlan.class, name).replace(":tables", Sql.oids(tables));
    }

    /** Tells the copies that an earlier attempt made from ones that would be made differently now. */
    public String fingerprint() {
        return Fingerprint.of(String.join("\n", creating));
    }
}
