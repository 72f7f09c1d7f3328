package etlbench.copy;

import static etlbench.postgres.Sql.identifier;

import etlbench.postgres.DatabaseFailure;
import etlbench.postgres.Relation;
import etlbench.schema.ColumnDefinition;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The columns that the source has appended to a table. Adding them keeps the table, and all that rests on it. They start
 * without NOT NULL, which the old rows would break; it follows once the new rows are there.
 *
 * @param copy the target's table
 */
record AppendedColumns(Survey survey, Relation copy, List<ColumnDefinition> columns) {
    // Values of the row type change their shape, so the tables that store them must be made anew too.
    private static final String HAS_STORED_ROW_TYPE = """
            SELECT EXISTS (
                SELECT FROM pg_type t JOIN pg_depend ON refclassid = t.tableoid AND refobjid IN (t.oid, typarray) AND deptype = 'n'
                WHERE typrelid = ?::oid
                  AND (classid = t.tableoid OR (classid, objid) IN (SELECT tableoid, oid FROM pg_class WHERE relkind IN ('r', 'p', 'c'))))""";

    /** None if ADD COLUMN cannot give the target's table the source's columns, in their order. */
    static Optional<AppendedColumns> of(Survey survey, Relation original, Relation copy) {
        List<ColumnDefinition> wanted = ColumnDefinition.of(survey.source(), original.oid());
        List<ColumnDefinition> present = ColumnDefinition.of(survey.target(), copy.oid());
        List<ColumnDefinition> added = wanted.stream()
                .filter(column -> present.stream().noneMatch(old -> old.name().equals(column.name())))
                .toList();
        List<String> wantedOrder = order(original, wanted);
        List<String> presentOrder = order(copy, present);
        boolean appends = wantedOrder.size() >= presentOrder.size()
                && wantedOrder.subList(0, presentOrder.size()).equals(presentOrder);
        return appends
                        && !survey.target().holds(HAS_STORED_ROW_TYPE, copy.oid())
                        && added.stream().allMatch(column -> canBeAdded(survey, column))
                ? Optional.of(new AppendedColumns(survey, copy, added))
                : Optional.empty();
    }

    /** An inheritance child leaves the place of an inherited column to its parent. */
    private static List<String> order(Relation table, List<ColumnDefinition> columns) {
        return columns.stream()
                .filter(column -> !column.inherited() || table.isPartition())
                .map(ColumnDefinition::name)
                .toList();
    }

    private static boolean canBeAdded(Survey survey, ColumnDefinition column) {
        return !column.hasSequence() && !(column.inherited() && column.local()) && takesNull(survey, column.type());
    }

    /** A domain may not. */
    private static boolean takesNull(Survey survey, String type) {
        try {
            return survey.source().reading("", () -> survey.source().holds("SELECT num_nulls(NULL::" + type + ") = 1"));
        } catch (DatabaseFailure e) {
            if (e.isTransient()) {
                throw e;
            }
            return false;
        }
    }

    /**
     * A child gets its columns from its parent's statement. Rows that stay get the default, as they did on the source.
     *
     * @param stays whether a table is still in the family when this runs
     */
    String sql(Predicate<Relation> stays) {
        boolean keepsRows = !withKeptRows(stays).isEmpty();
        StringBuilder sql = new StringBuilder();
        for (ColumnDefinition column : columns) {
            String name = identifier(column.name());
            if (!column.inherited()) {
                sql.append("ALTER TABLE " + copy.name().sql() + " ADD COLUMN " + name + " " + column.type()
                        + column.clauses()
                        + column.defaultValue()
                                .filter(value -> keepsRows)
                                .map(value -> " DEFAULT " + value)
                                .orElse("")
                        + ";\n");
            } else if (column.defaultValue().isEmpty() && !column.generated()) {
                sql.append("ALTER TABLE ONLY " + copy.name().sql() + " ALTER " + name + " DROP DEFAULT;\n");
            }
        }
        return sql.toString();
    }

    List<String> problems(Predicate<Relation> stays) {
        return columns.stream()
                .filter(column -> !column.inherited() && column.notNull())
                .filter(column -> column.defaultValue().isEmpty() && !column.generated())
                .flatMap(column -> withKeptRows(stays).stream()
                        .filter(table -> survey.target()
                                .holds("SELECT EXISTS (SELECT FROM ONLY "
                                        + table.name().sql() + ")"))
                        .map(table -> table.name() + " keeps its rows, which have no value for the new NOT NULL column "
                                + column.name() + ". Add the column on the target, or empty the table."))
                .toList();
    }

    /** Those of the table and its descendants whose rows the copy leaves alone. */
    private List<Relation> withKeptRows(Predicate<Relation> stays) {
        return survey.targets().withDescendants(copy).stream()
                .filter(table -> table.kind() == 'r' && stays.test(table))
                .filter(table -> survey.scope()
                        .source()
                        .find(table.name())
                        .filter(survey.scope()::wantsRows)
                        .isEmpty())
                .toList();
    }
}
