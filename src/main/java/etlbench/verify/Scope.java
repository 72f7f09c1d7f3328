package etlbench.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import etlbench.failure.Failure;
import etlbench.postgres.DatabaseFailure;
import etlbench.postgres.Names;
import etlbench.postgres.Relation;
import etlbench.postgres.Relations;
import etlbench.postgres.Session;
import etlbench.postgres.TableName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** A selection, resolved against the source. A table brings its partitions and heirs along, in every flag. */
public final class Scope {
    private static final int LOCK_ATTEMPTS = 5;

    private final Selection selection;
    private final boolean bothWays;
    private final Relations source;
    private final Optional<Condition> condition;
    private final Set<String> schemas = new TreeSet<>();
    private final Set<Relation> selected = new LinkedHashSet<>();
    private final Set<Relation> named = new HashSet<>();
    private final Set<Relation> excluded;
    private final Set<Relation> withoutRows;

    private Scope(Session session, Selection selection, boolean bothWays) {
        this.selection = selection;
        this.bothWays = bothWays;
        this.source = new Relations(session);
        this.condition = selection.where().map(where -> Condition.of(where, session));
        for (String schema : selection.schemas()) {
            String folded = Names.parse(schema)
                    .filter(name -> name.schema().isEmpty())
                    .map(TableName::name)
                    .orElse(schema);
            schemas.add(session.first(
                            "SELECT nspname FROM pg_namespace WHERE nspname IN (?, ?) AND nspname !~ ? ORDER BY nspname <> ?",
                            row -> row.getString(1),
                            folded,
                            schema,
                            Relations.FOREIGN_SCHEMAS,
                            folded)
                    .orElseThrow(
                            () -> Failure.refused("There is no schema " + schema + " in " + session.endpoint() + ".")));
        }
        for (long oid : Names.resolve(session, selection.tables())) {
            Relation table = source.find(oid)
                    .filter(Relation::isTable)
                    .orElseThrow(
                            () -> Failure.refused(
                                    session.text("SELECT ?::oid::regclass::text", oid)
                                            + " is not one of the user's tables. Views and sequences come with --schema, or with the whole database."));
            selected.addAll(source.withDescendants(table));
            named.addAll(source.withDescendants(table));
        }
        for (Relation relation : source.all()) {
            if (covers(relation)) {
                selected.addAll(relation.isPartitioned() ? source.withDescendants(relation) : List.of(relation));
            }
        }
        requireMatches("--exclude-data", selection.excludedData(), source.all(), "the source");
        if (!bothWays) {
            requireMatches("--exclude", selection.excluded(), source.all(), "the source");
        }
        this.excluded = matching(selection.excluded());
        this.withoutRows = matching(selection.excludedData());
        source.all().stream()
                .filter(table -> bothWays && isLoadHistory(table) && !named.contains(table))
                .forEach(excluded::add);
        selected.removeAll(excluded);
        if (selected.isEmpty() && !selection.hasSchemas()) {
            throw Failure.refused("--exclude leaves none of the selected tables.");
        }
    }

    /**
     * Leaves the session in a read-only transaction with a snapshot, and with the tables locked against DDL. The locks
     * come first, since TRUNCATE and rewrites ignore snapshots.
     */
    public static Scope lock(Session holder, Selection selection) {
        return lock(holder, selection, false);
    }

    /**
     * As {@link #lock}, for a mirror or a comparison. The history of {@code bench load} is left out, since each database
     * has its own. The caller must call {@link #requireExclusionsMatch}.
     */
    public static Scope lockBothWays(Session holder, Selection selection) {
        return lock(holder, selection, true);
    }

    private static Scope lock(Session holder, Selection selection, boolean bothWays) {
        Scope scope = new Scope(holder, selection, bothWays);
        for (int attempt = 0; attempt < LOCK_ATTEMPTS; attempt++) {
            List<String> tables = scope.lockable();
            try {
                holder.execute("BEGIN ISOLATION LEVEL REPEATABLE READ"
                        + (tables.isEmpty()
                                ? ""
                                : "; LOCK TABLE " + String.join(", ", tables) + " IN ACCESS SHARE MODE"));
                scope = new Scope(holder, selection, bothWays);
                if (new HashSet<>(tables).containsAll(scope.lockable())) {
                    return scope;
                }
            } catch (DatabaseFailure e) {
                if (!e.is("42P01")) {
                    throw e;
                }
            }
            holder.execute("ROLLBACK");
            scope = new Scope(holder, selection, bothWays);
        }
        throw Failure.refused(
                "Tables keep coming and going in " + holder.endpoint() + ". Leave those out with --exclude.");
    }

    private List<String> lockable() {
        return tables().stream()
                .filter(Relation::readable)
                .map(table -> "ONLY " + table.name().sql())
                .toList();
    }

    public static boolean isLoadHistory(Relation table) {
        return table.isTable() && table.name().name().equals("bench_load_history");
    }

    /** A table that only the target has may be excluded too, which keeps it. */
    public void requireExclusionsMatch(Relations target) {
        List<Relation> both = new ArrayList<>(source.all());
        both.addAll(target.all());
        requireMatches("--exclude", selection.excluded(), both, "the source or the target");
    }

    /** A name without a wildcard that matches nothing is a typing mistake, which would let the rows out. */
    private static void requireMatches(
            String flag, List<String> patterns, Collection<Relation> relations, String side) {
        for (String pattern : patterns) {
            if (!pattern.contains("*")
                    && !pattern.contains("?")
                    && relations.stream().noneMatch(relation -> Selection.matches(pattern, relation.name()))) {
                throw Failure.refused(flag + " " + pattern + " matches no table of " + side + ".");
            }
        }
    }

    private Set<Relation> matching(List<String> patterns) {
        Set<Relation> matched = new HashSet<>();
        source.all().stream()
                .filter(relation -> patterns.stream().anyMatch(pattern -> Selection.matches(pattern, relation.name())))
                .forEach(relation -> matched.addAll(source.withDescendants(relation)));
        return matched;
    }

    /** Whether a relation of either side is selected by where it lies. */
    public boolean covers(Relation relation) {
        return !relation.ofExtension() && coversSchema(relation.name().schema());
    }

    /** An object that lies in no schema has an empty one, which only the whole database covers. */
    public boolean coversSchema(String schema) {
        return selection.isWholeDatabase() || schemas.contains(schema);
    }

    public Selection selection() {
        return selection;
    }

    Optional<Condition> condition() {
        return condition;
    }

    public Relations source() {
        return source;
    }

    /** Relations of every kind. */
    public Set<Relation> selected() {
        return selected;
    }

    public List<Relation> tables() {
        return selected.stream().filter(Relation::isTable).toList();
    }

    boolean isBothWays() {
        return bothWays;
    }

    /** Whether {@code --table} names it, or one of its ancestors. */
    boolean isNamed(Relation table) {
        return named.contains(table);
    }

    public Set<Relation> excluded() {
        return excluded;
    }

    /** Whether it is selected, and not only for its definition. */
    public boolean wantsRows(Relation relation) {
        return selected.contains(relation) && !withoutRows.contains(relation);
    }

    /** What a selected relation is called on the target. */
    public TableName targetName(Relation relation) {
        if (selection.into().isEmpty() || !relation.equals(selected.iterator().next())) {
            return relation.name();
        }
        TableName name = Names.parse(selection.into().get())
                .orElse(new TableName("", selection.into().get()));
        if (Math.max(name.schema().getBytes(UTF_8).length, name.name().getBytes(UTF_8).length)
                > TableName.LONGEST_BYTES) {
            throw Failure.refused("--into has a name of more than " + TableName.LONGEST_BYTES
                    + " bytes, which PostgreSQL would cut short.");
        }
        return name.schema().isEmpty() ? new TableName(relation.name().schema(), name.name()) : name;
    }

    /** Why the source's role cannot read every selected row. */
    public List<String> unreadable(String role) {
        List<String> problems = new ArrayList<>();
        for (Relation table : tables()) {
            if (!table.readable()) {
                problems.add(role + " may not read " + table.name()
                        + " on the source. Grant it SELECT, and USAGE on the schema, or use --exclude.");
            } else if (table.hidesRows() && wantsRows(table)) {
                problems.add("Row-level security would hide rows of " + table.name() + " from " + role
                        + " on the source. Use its owner, or a role with BYPASSRLS.");
            }
        }
        return problems;
    }
}
