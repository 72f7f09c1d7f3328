package etlbench.schema;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import etlbench.postgres.Session;
import etlbench.postgres.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Where PostgreSQL lets the source's function or view replace the target's, so that what depends on it can stay. */
public record CreateOrReplace(Session source, Session target) {
    // Defaults may be added and not removed, so each counts like a column of a view.
    private static final String SIGNATURE = """
            SELECT line FROM pg_proc, LATERAL (
                SELECT 0, concat_ws(' ', prokind, pg_get_function_identity_arguments(oid), pg_get_function_result(oid))
                UNION ALL SELECT number, 'a default' FROM generate_series(1, pronargdefaults) number) lines(number, line)
            WHERE oid = ?::oid ORDER BY number""";

    private static final String COLUMNS = """
            SELECT concat_ws(' ', quote_ident(attname), format_type(atttypid, atttypmod),
                             (SELECT collnamespace::regnamespace || '.' || collname FROM pg_collation WHERE oid = attcollation))
            FROM pg_attribute WHERE attrelid = ?::oid AND attnum > 0 ORDER BY attnum""";

    public boolean allowsFunction(long original, long copy) {
        return onlyAppends(SIGNATURE, original, copy);
    }

    public boolean allowsView(long original, long copy) {
        return onlyAppends(COLUMNS, original, copy);
    }

    /** What the target has computed with these functions of its own and stored, and must compute again. By function. */
    public Map<CatalogAddress, List<CatalogAddress>> storedResults(Collection<CatalogAddress> functions) {
        Map<Long, CatalogAddress> byOid = functions.stream().collect(toMap(CatalogAddress::oid, function -> function));
        Map<CatalogAddress, List<CatalogAddress>> results = new LinkedHashMap<>();
        if (!functions.isEmpty()) {
            target.each(
                    Sql.script(CreateOrReplace.class, "stored-results").replace(":functions", Sql.oids(byOid.keySet())),
                    row -> results.computeIfAbsent(requireNonNull(byOid.get(row.getLong(1))), key -> new ArrayList<>())
                            .add(new CatalogAddress(row.getLong(2), row.getLong(3))));
        }
        return results;
    }

    private boolean onlyAppends(String query, long original, long copy) {
        List<String> wanted = source.texts(query, original);
        List<String> present = target.texts(query, copy);
        return wanted.size() >= present.size()
                && wanted.subList(0, present.size()).equals(present);
    }
}
