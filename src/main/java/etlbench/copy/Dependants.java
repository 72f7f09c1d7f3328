package etlbench.copy;

import static java.util.stream.Collectors.toSet;

import etlbench.postgres.Relation;
import etlbench.postgres.Sql;
import etlbench.postgres.Table;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What in the target rests on the tables that a copy changes. */
record Dependants(Survey survey) {
    private static final String KEYS_OF_OTHERS = """
            SELECT format('%%I of %%s', conname, conrelid::regclass) FROM pg_constraint JOIN pg_class c ON c.oid = conrelid
            WHERE contype = 'f' AND (conrelid = ANY (%1$s) OR confrelid = ANY (%1$s))
              AND NOT (pg_has_role(relowner, 'USAGE') AND has_any_column_privilege(confrelid, 'REFERENCES'))""";

    /** The foreign keys that could not be set aside while these tables are filled. */
    List<String> foreignKeyProblems(List<Table> filled) {
        return survey.target().texts(KEYS_OF_OTHERS.formatted(Sql.oids(family(filled)))).stream()
                .distinct()
                .map(key -> survey.target().endpoint().user() + " could not put back the foreign key " + key
                        + " on the target, since it does not own both tables.")
                .toList();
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
