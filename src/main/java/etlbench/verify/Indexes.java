package etlbench.verify;

import etlbench.postgres.Session;
import etlbench.postgres.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The valid indexes of tables, known by what they do: a tool may rebuild one under another name. */
public final class Indexes {
    private static final String DESCRIPTIONS = """
            SELECT indrelid, CASE WHEN indisprimary THEN 'primary key' WHEN indisunique THEN 'unique index' ELSE 'index' END
                   || substr(definition, strpos(definition, ' USING '))
            FROM pg_index, pg_get_indexdef(indexrelid) definition
            WHERE indisvalid AND indrelid = ANY (%s) ORDER BY 2""";

    private final Map<Long, List<String>> byTable = new HashMap<>();

    public Indexes(Session session, Collection<Long> tables) {
        session.each(
                DESCRIPTIONS.formatted(Sql.oids(tables)),
                row -> byTable.computeIfAbsent(row.getLong(1), oid -> new ArrayList<>())
                        .add(row.getString(2)));
    }

    /** Such as {@code primary key USING btree (id)}. */
    public List<String> of(long table) {
        return byTable.getOrDefault(table, List.of());
    }

    /** What the first list has more of than the second. */
    public static List<String> surplus(List<String> these, List<String> those) {
        List<String> surplus = new ArrayList<>(these);
        those.forEach(surplus::remove);
        return surplus;
    }
}
