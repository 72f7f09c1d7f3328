package etlbench.postgres;

import static java.util.Objects.requireNonNull;

import etlbench.failure.Failure;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads tables from the catalog, in a fixed number of round trips however many there are. */
public final class Catalog {
    private static final String TABLES = """
            SELECT c.oid, n.nspname, c.relname, c.relkind = 'p'
            FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
            WHERE c.oid = ANY (%s)""";

    private static final String HEAPS = """
            SELECT t.oid, c.oid, n.nspname, c.relname, pg_relation_filenode(c.oid),
                   pg_relation_size(c.oid) / current_setting('block_size')::int,
                   pg_relation_size(c.oid) + coalesce(pg_relation_size(nullif(c.reltoastrelid, 0)), 0)
            FROM unnest(%s) t(oid)
            CROSS JOIN LATERAL (SELECT t.oid UNION SELECT relid::oid FROM pg_partition_tree(t.oid)) member(oid)
            JOIN pg_class c ON c.oid = member.oid AND c.relkind IN ('r', 'm')
            JOIN pg_namespace n ON n.oid = c.relnamespace
            ORDER BY c.oid""";

    // "part" walks from a column's type to every type inside it. Binary arrays and composites carry the OIDs of their
    // parts, which differ between databases for users' types, and reg* values are themselves OIDs.
    private static final String COLUMNS = """
            WITH RECURSIVE col AS (
                SELECT * FROM pg_attribute WHERE attrelid = ANY (%s) AND attnum > 0 AND NOT attisdropped
            ), part(root, type, tagged, base) AS (
                SELECT DISTINCT atttypid, atttypid, false, true FROM col
                UNION
                SELECT part.root, inside.type, part.tagged OR inside.tagged, part.base AND inside.base
                FROM part JOIN pg_type t ON t.oid = part.type
                CROSS JOIN LATERAL (
                    SELECT t.typbasetype, false, true WHERE t.typtype = 'd'
                    UNION ALL SELECT t.typelem, true, false WHERE t.typelem <> 0 AND t.typlen = -1
                    UNION ALL SELECT rngsubtype, false, false FROM pg_range WHERE rngtypid = t.oid
                    UNION ALL SELECT atttypid, true, false FROM pg_attribute
                              WHERE attrelid = t.typrelid AND attnum > 0 AND NOT attisdropped
                ) inside(type, tagged, base)
            ), type AS (
                SELECT root, min(format_type(t.oid, -1)) FILTER (WHERE base AND t.typtype <> 'd') AS base,
                       bool_and(t.typsend::oid <> 0 AND t.typreceive::oid <> 0
                           AND NOT (t.oid >= 10000 AND (tagged OR t.typtype = 'm'))
                           AND NOT (t.oid < 10000 AND t.typname ~ '^(reg|xml$|int2vector$|oidvector$)')) AS portable
                FROM part JOIN pg_type t ON t.oid = part.type GROUP BY root
            )
            SELECT attrelid, attname, format_type(atttypid, atttypmod), base, attgenerated <> '', attnotnull,
                   atthasdef OR attidentity <> '', portable
            FROM col JOIN type ON root = atttypid ORDER BY attrelid, attnum""";

    private Catalog() {}

    public static List<Table> tablesNamed(Session session, List<String> names) {
        return tables(session, Names.resolve(session, names));
    }

    public static Optional<Table> find(Session session, TableName name) {
        return session.first(
                        "SELECT oid FROM pg_class WHERE oid = to_regclass(quote_ident(?) || '.' || quote_ident(?)) AND relkind IN ('r', 'p')",
                        row -> row.getLong(1),
                        name.schema(),
                        name.name())
                .map(oid -> tables(session, List.of(oid)).get(0));
    }

    /** The tables with these OIDs, in the same order. */
    public static List<Table> tables(Session session, List<Long> oids) {
        if (oids.isEmpty()) {
            return List.of();
        }
        String array = Sql.oids(oids);
        Map<Long, List<Column>> columns = new HashMap<>();
        Map<Long, List<Table.Heap>> heaps = new HashMap<>();
        for (long oid : oids) {
            columns.put(oid, new ArrayList<>());
            heaps.put(oid, new ArrayList<>());
        }
        session.soon(
                COLUMNS.formatted(array),
                row -> requireNonNull(columns.get(row.getLong(1)))
                        .add(new Column(
                                row.getString(2),
                                row.getString(3),
                                row.getString(4),
                                row.getBoolean(5),
                                row.getBoolean(6),
                                row.getBoolean(7),
                                row.getBoolean(8))));
        session.soon(
                HEAPS.formatted(array),
                row -> requireNonNull(heaps.get(row.getLong(1)))
                        .add(new Table.Heap(
                                row.getLong(2),
                                new TableName(row.getString(3), row.getString(4)),
                                row.getLong(5),
                                row.getLong(6),
                                row.getLong(7))));
        Map<Long, Table> tables = new HashMap<>();
        session.each(TABLES.formatted(array), row -> {
            long oid = row.getLong(1);
            tables.put(
                    oid,
                    new Table(
                            oid,
                            new TableName(row.getString(2), row.getString(3)),
                            row.getBoolean(4),
                            List.copyOf(requireNonNull(columns.get(oid))),
                            List.copyOf(requireNonNull(heaps.get(oid)))));
        });
        List<Table> ordered = new ArrayList<>();
        for (long oid : oids) {
            Table table = tables.get(oid);
            if (table == null) {
                throw Failure.failed("A table was dropped from " + session.endpoint() + " just now. Run again.");
            }
            ordered.add(table);
        }
        return ordered;
    }
}
