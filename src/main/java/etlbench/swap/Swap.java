package etlbench.swap;

import static etlbench.postgres.Sql.identifier;
import static java.util.stream.Collectors.joining;

import etlbench.failure.Failure;
import etlbench.postgres.DatabaseFailure;
import etlbench.postgres.LockWaits;
import etlbench.postgres.Relations;
import etlbench.postgres.Session;
import etlbench.postgres.TableName;
import etlbench.schema.Definitions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Drops tables and gives their copies their place, inside the target session's transaction. */
public record Swap(Session target, SwapPlan plan) {
    /** The swap would have lost or changed a definition, so the rows must be replaced in place. */
    public static final class Unfaithful extends Failure {
        public Unfaithful(String reason, @Nullable Throwable cause) {
            super(Category.FAILED, "The tables cannot be swapped for their copies: " + reason + ".", cause);
        }
    }

    // JOIN USING, NULLIF and the like print no operator, so parsing them again may choose another one.
    private static final String OPERATORS = """
            SELECT DISTINCT identity || ' would no longer use the operator ' || refobjid::regoperator
            FROM pg_depend, pg_identify_object(classid, objid, 0)
            WHERE refclassid = 'pg_operator'::regclass AND classid NOT IN (0, 'pg_amop'::regclass, 'pg_operator'::regclass)
              AND strpos(identity, ?) = 0""";

    private record View(long oid, String freeing, String defining) {}

    private record Statement(boolean beforeDrop, String sql) {}

    /** Keeps everyone out of the tables and their views. */
    public void lock(Relations relations) {
        List<Long> views = new ArrayList<>(oids(plan.materializedViews(), relations));
        views(relations).forEach(view -> views.add(view.oid()));
        LockWaits.lock(
                target,
                views,
                plan.copies().keySet().stream()
                        .map(table -> "ONLY " + table.sql())
                        .toList(),
                LockWaits.Mode.EVERYONE);
    }

    /** The materialized views are left empty, for the caller to refresh. */
    public void run(Relations relations) {
        // DROP TABLE would silently take along a partition, or a place in a publication, that came during the load.
        SwapPlan.obstacle(target, oids(dropped(), relations)).ifPresent(reason -> {
            throw new Unfaithful(reason, null);
        });
        Set<String> operators = operators();
        List<View> views = views(relations);
        List<TableName> compared = new ArrayList<>(dropped());
        views.forEach(
                view -> compared.add(relations.find(view.oid()).orElseThrow().name()));
        Definitions before = Definitions.ofRelations(target, compared);
        List<Statement> properties = target.list(
                SwapPlan.script("properties", oids(dropped(), relations)),
                row -> new Statement(row.getBoolean(1), row.getString(2)));

        List<String> script = new ArrayList<>(List.of("SET LOCAL check_function_bodies = off"));
        views.forEach(view -> script.add(view.freeing()));
        properties.stream().filter(Statement::beforeDrop).forEach(statement -> script.add(statement.sql()));
        script.add("DROP TABLE "
                + plan.copies().keySet().stream().map(TableName::sql).collect(joining(", ")));
        plan.copies()
                .forEach((table, copy) ->
                        script.add("ALTER TABLE " + copy.sql() + " SET SCHEMA " + identifier(table.schema())));
        properties.stream()
                .filter(statement -> !statement.beforeDrop())
                .forEach(statement -> script.add(statement.sql()));
        views.forEach(view -> script.add(view.defining()));
        try {
            target.execute(String.join("\n;", script));
        } catch (DatabaseFailure e) {
            throw unfaithfulIfAboutDefinitions(e);
        }
        operators.removeAll(operators());
        if (!operators.isEmpty()) {
            throw new Unfaithful(operators.iterator().next(), null);
        }
        before.differences(Definitions.ofRelations(target, compared)).stream()
                .findFirst()
                .ifPresent(difference -> {
                    throw new Unfaithful(
                            "a definition of " + difference.object().name() + " would change", null);
                });
    }

    /** For a failure of DDL that repeats what the tables have. */
    public static Failure unfaithfulIfAboutDefinitions(DatabaseFailure failure) {
        return failure.is("42") || failure.is("2B") || failure.is("0A")
                ? new Unfaithful(failure.getMessage(), failure)
                : failure;
    }

    private Set<String> operators() {
        return new TreeSet<>(target.texts(OPERATORS, Relations.LEDGER_PREFIX));
    }

    private List<TableName> dropped() {
        return Stream.concat(plan.copies().keySet().stream(), plan.materializedViews().stream())
                .toList();
    }

    private static List<Long> oids(List<TableName> names, Relations relations) {
        return names.stream()
                .map(name -> relations
                        .find(name)
                        .orElseThrow(() -> Failure.failed(name + " has gone from the target meanwhile."))
                        .oid())
                .toList();
    }

    private List<View> views(Relations relations) {
        return target.list(
                SwapPlan.script("views", oids(dropped(), relations)),
                row -> new View(row.getLong(1), row.getString(2), row.getString(3)));
    }
}
