package etlbench.swap;

import static etlbench.postgres.Sql.identifier;
import static java.util.stream.Collectors.joining;

import etlbench.failure.Failure;
import etlbench.postgres.DatabaseFailure;
import etlbench.postgres.LockWaits;
import etlbench.postgres.Names;
import etlbench.postgres.Relation;
import etlbench.postgres.Relations;
import etlbench.postgres.Session;
import etlbench.postgres.TableName;
import etlbench.schema.Definitions;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Drops tables and gives their copies their place, inside the target session's transaction. */
public record Swap(Session target, SwapPlan plan) {
    /** The swap would have lost or changed a definition, so the rows must be replaced in place. */
    public static final class Unfaithful extends Failure {
        private Unfaithful(String reason, @Nullable Throwable cause) {
            super(Category.FAILED, "The tables cannot be swapped for their copies: " + reason + ".", cause);
        }
    }

    private record View(String name, String freeing, String defining) {}

    private record Statement(boolean beforeDrop, String sql) {}

    /** Keeps everyone out of the tables and their views. */
    public void lock(Relations relations) {
        List<Relation> tables = tables(relations);
        LockWaits.lock(
                target,
                views(tables).stream().map(view -> lockingView(view.name())).toList(),
                tables.stream().map(table -> "ONLY " + table.name().sql()).toList(),
                LockWaits.Mode.EVERYONE);
    }

    /** LOCK TABLE would also lock all that the view reads. This changes nothing, and locks only the view. */
    public static String lockingView(String view) {
        return "ALTER VIEW " + view + " RESET (bench)";
    }

    public void run(Relations relations) {
        List<Relation> tables = tables(relations);
        List<Long> oids = tables.stream().map(Relation::oid).toList();
        List<View> views = views(tables);
        List<TableName> compared = new ArrayList<>(plan.copies().keySet());
        views.forEach(view -> compared.add(Names.parse(view.name()).orElseThrow()));
        Definitions before = Definitions.ofRelations(target, compared);
        List<Statement> properties = target.list(
                SwapPlan.script("properties", oids), row -> new Statement(row.getBoolean(1), row.getString(2)));

        List<String> script = new ArrayList<>();
        views.forEach(view -> script.add(view.freeing()));
        properties.stream().filter(Statement::beforeDrop).forEach(statement -> script.add(statement.sql()));
        script.add(
                "DROP TABLE " + tables.stream().map(table -> table.name().sql()).collect(joining(", ")));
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
            throw e.is("42") || e.is("2B") || e.is("0A") ? new Unfaithful(e.getMessage(), e) : e;
        }
        before.differences(Definitions.ofRelations(target, compared)).stream()
                .findFirst()
                .ifPresent(difference -> {
                    throw new Unfaithful("they would differ in " + difference, null);
                });
    }

    private List<Relation> tables(Relations relations) {
        return plan.copies().keySet().stream()
                .map(name -> relations
                        .find(name)
                        .orElseThrow(() -> Failure.failed(name + " has gone from the target meanwhile.")))
                .toList();
    }

    private List<View> views(List<Relation> tables) {
        return target.list(
                SwapPlan.script("views", tables.stream().map(Relation::oid).toList()),
                row -> new View(row.getString(1), row.getString(2), row.getString(3)));
    }
}
