package etlbench.copy;

import static java.util.stream.Collectors.toSet;

import etlbench.postgres.Relation;
import etlbench.postgres.Sql;
import etlbench.postgres.Table;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What in the target rests on the tables that a copy changes. */
record Dependants(Survey survey) {
    private static final String FOREIGN_KEYS = """
            SELECT conrelid, confrelid, format('%%I of %%s', conname, conrelid::regclass), pg_has_role(relowner, 'USAGE'),
                   has_any_column_privilege(confrelid, 'REFERENCES')
            FROM pg_constraint JOIN pg_class c ON c.oid = conrelid
            WHERE contype = 'f' AND (conrelid = ANY (%1$s) OR confrelid = ANY (%1$s))""";

    /**
     * Keys that cannot be set aside, and keys from tables outside the selection into rows that may go.
     *
     * @param changed the tables that get rows
     * @param emptied those of them that may lose rows
     */
    List<String> foreignKeyProblems(List<Table> changed, List<Table> emptied) {
        Set<Long> selected = selectedOnTarget();
        Set<Long> losing = family(emptied);
        Set<String> problems = new LinkedHashSet<>();
        survey.target().each(FOREIGN_KEYS.formatted(Sql.oids(family(changed))), row -> {
            if (losing.contains(row.getLong(2)) && !selected.contains(row.getLong(1))) {
                problems.add(
                        "The foreign key " + row.getString(3)
                                + " refers to rows that would be replaced, from outside the selection. Select that table too, or drop the key.");
            } else if (!row.getBoolean(4) || !row.getBoolean(5)) {
                problems.add(survey.target().endpoint().user() + " could not put back the foreign key "
                        + row.getString(3) + " on the target, since it does not own both tables.");
            }
        });
        return List.copyOf(problems);
    }

    /** Partitions and heirs take their columns from above, so they can be made anew only from the top. */
    Relation selectedRoot(Relation table) {
        return table.parents().stream()
                .flatMap(oid -> survey.targets().find(oid).stream())
                .filter(parent -> survey.scope()
                        .source()
                        .find(parent.name())
                        .filter(survey.scope().selected()::contains)
                        .isPresent())
                .findFirst()
                .map(this::selectedRoot)
                .orElse(table);
    }

    private Relation relation(Table table) {
        return survey.targets().find(table.oid()).orElseThrow();
    }

    private List<Relation> members(Table table) {
        return survey.targets().withDescendants(relation(table));
    }

    private Set<Long> family(List<Table> tables) {
        return tables.stream()
                .flatMap(table -> table.partitioned() ? members(table).stream() : Stream.of(relation(table)))
                .map(Relation::oid)
                .collect(toSet());
    }

    /** A partitioned table brings the target's own partitions along. */
    Set<Long> selectedOnTarget() {
        return survey.scope().tables().stream()
                .flatMap(table -> survey.targets().find(survey.scope().targetName(table)).stream())
                .flatMap(table ->
                        table.isPartitioned() ? survey.targets().withDescendants(table).stream() : Stream.of(table))
                .map(Relation::oid)
                .collect(toSet());
    }
}
