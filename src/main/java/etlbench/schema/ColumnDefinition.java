package etlbench.schema;

import etlbench.postgres.Session;
import etlbench.postgres.Sql;
import java.util.List;
import java.util.Optional;

/**
 * A table's column, as ADD COLUMN needs to know it.
 *
 * @param clauses its collation and its generation, as SQL that follows the type
 * @param local whether the table declares it, which it may do besides inheriting it
 * @param hasSequence whether it is a serial or an identity
 */
public record ColumnDefinition(
        String name,
        String type,
        String clauses,
        Optional<String> defaultValue,
        boolean inherited,
        boolean local,
        boolean hasSequence,
        boolean notNull,
        boolean generated) {

    /** In order. */
    public static List<ColumnDefinition> of(Session session, long table) {
        return session.list(
                Sql.script(ColumnDefinition.class, "table-columns"),
                row -> new ColumnDefinition(
                        row.getString(1),
                        row.getString(2),
                        row.getString(3),
                        Optional.ofNullable(row.getString(4)),
                        row.getBoolean(5),
                        row.getBoolean(6),
                        row.getBoolean(7),
                        row.getBoolean(8),
                        row.getBoolean(9)),
                table);
    }
}
