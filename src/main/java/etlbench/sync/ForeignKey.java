package etlbench.sync;

import static etlbench.postgres.Sql.identifier;
import static java.util.stream.Collectors.joining;

import etlbench.failure.Failure;
import etlbench.postgres.Session;
import etlbench.postgres.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A foreign key of the target, with the SQL that checks it. In that SQL the child is {@code c} and the parent {@code p}.
 *
 * @param removal the statement that drops it
 * @param operators for each pair of columns, the one that compares them
 * @param types of the parent's columns
 * @param collations for each pair, a COLLATE clause if the two differ in that
 * @param full whether it is MATCH FULL
 * @param cascades whether deleting a parent changes its children
 * @param indexed whether an index finds a parent's children
 * @param parentLockable whether this role may read the parent's rows and lock them
 */
record ForeignKey(
        String subject,
        String removal,
        End child,
        End parent,
        List<String> operators,
        List<String> types,
        List<String> collations,
        boolean valid,
        boolean full,
        boolean cascades,
        boolean childOwned,
        boolean childReadable,
        boolean indexed,
        boolean parentLockable) {

    /**
     * One of the two tables.
     *
     * @param from as it follows FROM
     * @param heaps the table, or its leaf partitions
     */
    record End(String from, Set<Long> heaps, List<String> columns) {
        boolean includes(StagedChange change) {
            return !Collections.disjoint(heaps, change.heaps());
        }

        List<String> columnsOf(String alias) {
            return columns.stream().map(name -> alias + "." + identifier(name)).toList();
        }
    }

    static List<ForeignKey> touching(Session target, Collection<Long> heaps) {
        return target.list(
                Sql.script(ForeignKey.class, "foreign-keys").replace(":heaps", Sql.oids(heaps)),
                row -> new ForeignKey(
                        row.getString(1),
                        row.getString(2),
                        end(row, 3),
                        end(row, 6),
                        texts(row, 9),
                        texts(row, 10),
                        texts(row, 11),
                        row.getBoolean(12),
                        row.getBoolean(13),
                        row.getBoolean(14),
                        row.getBoolean(15),
                        row.getBoolean(16),
                        row.getBoolean(17),
                        row.getBoolean(18)));
    }

    private static End end(ResultSet row, int first) throws SQLException {
        return new End(
                row.getString(first), Set.of((Long[]) row.getArray(first + 1).getArray()), texts(row, first + 2));
    }

    private static List<String> texts(ResultSet row, int column) throws SQLException {
        return List.of((String[]) row.getArray(column).getArray());
    }

    /** The condition under which the child's values refer to the parent's. */
    String matching(List<String> parentValues, List<String> childValues) {
        return IntStream.range(0, operators.size())
                .mapToObj(index -> parentValues.get(index) + collations.get(index) + " " + operators.get(index) + " "
                        + childValues.get(index))
                .collect(joining(" AND "));
    }

    /** The same for a row {@code c} and a row {@code p}. */
    String matching() {
        return matching(parent.columnsOf("p"), child.columnsOf("c"));
    }

    /** A query for the values of one child that meets the condition. With no LIMIT, so that the plan suits finding none. */
    String firstChild(String condition) {
        return "SELECT min(ROW(" + String.join(", ", child.columnsOf("c")) + ")::text) FROM " + child.from()
                + " c WHERE " + condition;
    }

    Failure broken(String values) {
        return Failure.failed("The change would break " + subject + ": its row with ("
                + String.join(", ", child.columns()) + ")=" + values + " would refer to a row that is not in "
                + parent.from().replaceFirst("^ONLY ", "")
                + ". Select the rows of both tables, or change that row first.");
    }
}
