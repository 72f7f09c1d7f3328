package etlbench.verify;

import static etlbench.postgres.Sql.identifier;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import etlbench.postgres.Catalog;
import etlbench.postgres.Column;
import etlbench.postgres.DatabaseFailure;
import etlbench.postgres.Relation;
import etlbench.postgres.Relations;
import etlbench.postgres.Session;
import etlbench.postgres.Sql;
import etlbench.postgres.Table;
import etlbench.postgres.TableName;
import etlbench.postgres.Threads;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A source table whose rows count, and its counterpart.
 *
 * @param source for a partitioned table, with only the heaps that count
 * @param alias the name by which the condition knows the table, in any partition and under any new name
 * @param condition which rows count
 */
public record TablePair(
        Table source, TableName targetName, Optional<Table> target, String alias, Optional<Condition> condition)
        implements Serializable {
    // An enum's value is hashed by its OID, which differs between databases. An array, a range or a row may hold one.
    private static final String HASHED_BY_OID = """
            SELECT partrelid FROM pg_partitioned_table WHERE partstrat = 'h' AND EXISTS (
                SELECT FROM pg_opclass c JOIN pg_type t ON t.oid = opcintype WHERE c.oid = ANY (partclass::oid[]) AND typtype = 'p')""";

    /** The form in which a pair travels, since an Optional cannot. */
    private record Packed(
            Table source,
            TableName targetName,
            @Nullable Table target,
            String alias,
            @Nullable Condition condition) implements Serializable {
        private Object readResolve() {
            return new TablePair(
                    source, targetName, Optional.ofNullable(target), alias, Optional.ofNullable(condition));
        }
    }

    private Object writeReplace() {
        return new Packed(source, targetName, target.orElse(null), alias, condition.orElse(null));
    }

    /** Two whole tables. */
    public static TablePair of(Table source, Table target) {
        return new TablePair(
                source, target.name(), Optional.of(target), source.name().name(), Optional.empty());
    }

    /** The pairs of a scope, largest first. */
    public static List<TablePair> all(Scope scope, Session source, Session target, Relations targets) {
        Map<Relation, String> aliases = new LinkedHashMap<>();
        Set<Long> hashedByOid = scope.tables().stream().anyMatch(Relation::isPartitioned)
                ? Set.copyOf(source.list(HASHED_BY_OID, row -> row.getLong(1)))
                : Set.of();
        for (Relation table : scope.tables()) {
            boolean top = !table.isPartition()
                    || scope.source()
                            .find(table.parents().get(0))
                            .filter(scope.selected()::contains)
                            .isEmpty();
            if (top) {
                for (Relation unit : units(table, scope, targets, hashedByOid)) {
                    if (scope.wantsRows(unit) && unit.readable() && !unit.hidesRows()) {
                        aliases.put(unit, table.name().name());
                    }
                }
            }
        }
        List<Relation> units = List.copyOf(aliases.keySet());

        List<Long> existing = units.stream()
                .flatMap(unit -> targets.find(scope.targetName(unit)).filter(Relation::isTable).stream())
                .map(Relation::oid)
                .toList();
        List<Table> sources = new ArrayList<>();
        Map<TableName, Table> copies = new HashMap<>();
        Threads.both(
                () -> sources.addAll(
                        Catalog.tables(source, units.stream().map(Relation::oid).toList())),
                () -> Catalog.tables(target, existing).forEach(table -> copies.put(table.name(), table)));

        List<TablePair> pairs = new ArrayList<>();
        for (int index = 0; index < units.size(); index++) {
            Table table = sources.get(index);
            TableName name = scope.targetName(units.get(index));
            List<Table.Heap> heaps = table.heaps().stream()
                    .filter(heap -> scope.source()
                            .find(heap.oid())
                            .filter(scope::wantsRows)
                            .isPresent())
                    .toList();
            pairs.add(new TablePair(
                    new Table(table.oid(), table.name(), table.partitioned(), table.columns(), heaps),
                    name,
                    Optional.ofNullable(copies.get(name)),
                    requireNonNull(aliases.get(units.get(index))),
                    scope.condition()));
        }
        pairs.sort(Comparator.comparingLong(pair -> -pair.source().bytes()));
        return pairs;
    }

    /** A partitioned table goes partition by partition, unless the target lays its rows out in another way. */
    private static List<Relation> units(Relation table, Scope scope, Relations targets, Set<Long> hashedByOid) {
        if (!table.isPartitioned()) {
            return List.of(table);
        }
        List<Relation> family = scope.source().withDescendants(table);
        Set<String> layout = family.stream()
                .skip(1)
                .map(member -> member.name() + member.bound())
                .collect(toSet());
        boolean alike = scope.selection().into().isEmpty()
                && family.stream().noneMatch(member -> hashedByOid.contains(member.oid()))
                && targets.find(table.name())
                        .map(copy -> copy.isPartitioned()
                                && targets.withDescendants(copy).stream()
                                        .skip(1)
                                        // A mirror leaves it alone, which it could not if the table went as a whole.
                                        .filter(member -> !(scope.isBothWays() && isExcluded(member, scope, targets)))
                                        .allMatch(member -> layout.contains(member.name() + member.bound())))
                        .orElse(true);
        return alike ? family.stream().filter(member -> member.kind() == 'r').toList() : List.of(table);
    }

    private static boolean isExcluded(Relation copy, Scope scope, Relations targets) {
        return scope.selection().excludes(copy.name())
                || copy.parents().stream()
                        .flatMap(parent -> targets.find(parent).stream())
                        .anyMatch(parent -> isExcluded(parent, scope, targets));
    }

    /** Whether each database spreads the rows over the partitions in another way, even with the same definitions. */
    public boolean isHashedByOid(Session session) {
        return session.holds(
                "SELECT EXISTS (SELECT FROM pg_partition_tree(?::oid) WHERE relid IN (" + HASHED_BY_OID + "))",
                source.oid());
    }

    /** The target table, where it is known to exist. */
    public Table copy() {
        return target.orElseThrow();
    }

    /** Whether both sides have this column, with the same type. */
    public boolean isAlike(String column) {
        Function<Column, List<String>> type = found -> List.of(found.type(), found.baseType());
        return source.column(column).map(type).equals(copy().column(column).map(type));
    }

    boolean isGeneratedOnBothSides(String column) {
        return source.column(column).filter(Column::generated).isPresent()
                && copy().column(column).filter(Column::generated).isPresent();
    }

    /** Those that only the target has. */
    public List<Column> extraColumns() {
        return copy().columns().stream()
                .filter(column -> source.column(column.name()).isEmpty())
                .toList();
    }

    /** The target table's partitions that have no namesake among the source's heaps. */
    public List<TableName> extraPartitions() {
        Set<TableName> originals = source.heaps().stream().map(Table.Heap::name).collect(toSet());
        return copy().heaps().stream()
                .map(Table.Heap::name)
                .filter(name -> copy().partitioned() && !originals.contains(name))
                .toList();
    }

    /** The source's rows that count, under a hash. */
    public HashedRows sourceRows(String hash) {
        String heaps = source.partitioned()
                ? " AND tableoid = ANY ("
                        + Sql.oids(source.heaps().stream().map(Table.Heap::oid).toList()) + ")"
                : "";
        return new HashedRows(from(source.from(), condition) + heaps, hash, condition);
    }

    /** Why the source cannot evaluate the condition, if it cannot. */
    public Optional<String> conditionFault(Session session) {
        try {
            condition.ifPresent(where -> session.reading(
                    where.settings(),
                    () -> session.number(
                            "SELECT count(*) FROM (SELECT FROM " + from(source.from(), condition) + " LIMIT 0) rows")));
            return Optional.empty();
        } catch (DatabaseFailure e) {
            if (e.isTransient()) {
                throw e;
            }
            return Optional.of("--where does not fit " + source.name() + ": " + e.getMessage() + ".");
        }
    }

    /** What follows FROM to read those rows of one source heap that count. It ends inside a WHERE clause. */
    public String from(Table.Heap heap) {
        return from("ONLY " + heap.name().sql(), condition);
    }

    String from(String relation, Optional<Condition> filter) {
        // The line break ends any comment in the user's SQL.
        return relation + " AS " + identifier(alias) + " WHERE ("
                + filter.map(Condition::sql).orElse("true") + "\n)";
    }
}
