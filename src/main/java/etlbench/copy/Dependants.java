package etlbench.copy;

import static java.util.stream.Collectors.toSet;

import etlbench.postgres.Relation;
import etlbench.postgres.Sql;
import etlbench.postgres.Table;
import etlbench.schema.Definition;
import etlbench.schema.Identities;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What in the target rests on the tables that a copy changes. */
record Dependants(Survey survey) {
    private static final String FOREIGN_KEYS = """
            SELECT conrelid, confrelid, format('%%I of %%s', conname, conrelid::regclass), pg_has_role(relowner, 'USAGE'),
                   has_any_column_privilege(confrelid, 'REFERENCES')
            FROM pg_constraint JOIN pg_class c ON c.oid = conrelid
            WHERE contype = 'f' AND (conrelid = ANY (%1$s) OR confrelid = ANY (%1$s))""";

    // Views, functions and so on, deepest first, which is the order in which they can be dropped.
    private static final String OBJECTS = """
            WITH RECURSIVE dependant(catalog, oid, depth) AS (
                SELECT 'pg_class'::regclass::oid, t, 0 FROM unnest(%1$s) t
                UNION
                SELECT CASE WHEN r.oid IS NULL THEN classid ELSE 'pg_class'::regclass END, coalesce(ev_class, objid), depth + 1
                FROM dependant JOIN pg_depend ON (refclassid, refobjid) = (catalog, dependant.oid) AND deptype IN ('n', 'i')
                LEFT JOIN pg_rewrite r ON classid = r.tableoid AND objid = r.oid AND rulename = '_RETURN'
                WHERE coalesce(ev_class, objid) <> dependant.oid AND depth < 50
            )
            SELECT catalog, oid, (pg_identify_object(catalog, oid, 0)).type, (pg_identify_object(catalog, oid, 0)).identity
            FROM dependant WHERE depth > 0
              -- What is part of a table goes with it, and foreign keys are set aside.
              AND NOT EXISTS (SELECT FROM pg_depend WHERE (classid, objid) = (catalog, oid) AND objsubid = 0
                              AND (deptype = 'i' OR deptype = 'a' AND refclassid = 'pg_class'::regclass AND refobjid = ANY (%1$s)))
              AND NOT (catalog = 'pg_class'::regclass AND oid = ANY (%1$s))
              AND NOT (catalog = 'pg_constraint'::regclass AND oid IN (SELECT oid FROM pg_constraint WHERE contype = 'f'))
            GROUP BY catalog, oid ORDER BY max(depth) DESC""";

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

    /**
     * What goes when these tables are dropped: the tables last, and before them whatever the selection will make again.
     * Anything else that rests on them is a problem.
     */
    List<Identities.Identity> dropping(
            List<Relation> tables, Predicate<Identities.Identity> comesBack, List<String> problems) {
        List<Identities.Identity> dropped = new ArrayList<>();
        Set<Long> family = new LinkedHashSet<>();
        Set<Long> selected = selectedOnTarget();
        for (Relation table : tables) {
            List<Relation> members = new ArrayList<>(survey.targets().withDescendants(table));
            Collections.reverse(members);
            members.stream().map(Relation::oid).filter(selected::contains).forEach(family::add);
        }
        survey.target().each(OBJECTS.formatted(Sql.oids(family)), row -> {
            Identities.Identity object = new Identities.Identity(
                    row.getLong(1), row.getLong(2), row.getString(3), "", row.getString(4), false);
            if (!object.type().equals("table") && comesBack.test(object)) {
                dropped.add(object);
            } else {
                problems.add("A table must be dropped and made anew, but " + object
                        + " rests on it and would not come back. Select it too, or drop it.");
            }
        });
        for (long oid : family) {
            dropped.add(new Identities.Identity(
                    Definition.RELATIONS,
                    oid,
                    "table",
                    "",
                    survey.target().text("SELECT ?::oid::regclass::text", oid),
                    false));
        }
        return dropped;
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

    private Set<Long> selectedOnTarget() {
        return survey.scope().tables().stream()
                .flatMap(table -> survey.targets().find(survey.scope().targetName(table)).stream())
                .flatMap(table ->
                        table.isPartitioned() ? survey.targets().withDescendants(table).stream() : Stream.of(table))
                .map(Relation::oid)
                .collect(toSet());
    }
}
