package etlbench.verify;

import etlbench.postgres.Session;
import etlbench.postgres.Sql;
import etlbench.postgres.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** For each of some tables, the columns that tell its rows apart: its primary key, or else a unique index without NULLs. */
public final class Keys {
    private static final String COLUMNS = """
            SELECT indrelid, attname FROM (
                SELECT DISTINCT ON (indrelid) indrelid, indkey[0:indnkeyatts - 1] AS columns FROM pg_index
                WHERE indrelid = ANY (%s) AND indisunique AND indisvalid AND indpred IS NULL AND indexprs IS NULL
                  AND NOT EXISTS (SELECT FROM pg_attribute
                                  WHERE attrelid = indrelid AND attnum = ANY (indkey[0:indnkeyatts - 1]) AND NOT attnotnull)
                ORDER BY indrelid, indisprimary DESC, indexrelid) chosen
            CROSS JOIN unnest(columns) WITH ORDINALITY key(attnum, position)
            JOIN pg_attribute a ON attrelid = indrelid AND a.attnum = key.attnum ORDER BY position""";

    private final Map<Long, List<String>> byTable = new HashMap<>();

    public Keys(Session session, List<Table> tables) {
        session.each(
                COLUMNS.formatted(Sql.oids(tables.stream().map(Table::oid).toList())),
                row -> byTable.computeIfAbsent(row.getLong(1), oid -> new ArrayList<>())
                        .add(row.getString(2)));
    }

    /** The key of one of the pair's tables. None if a column's type differs between them, since it might not compare. */
    public List<String> of(Table table, TablePair pair) {
        List<String> key = byTable.getOrDefault(table.oid(), List.of());
        return key.stream().allMatch(pair::isAlike) ? key : List.of();
    }
}
