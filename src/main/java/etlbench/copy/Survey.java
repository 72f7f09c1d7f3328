package etlbench.copy;

import static java.util.stream.Collectors.joining;

import etlbench.postgres.Batches;
import etlbench.postgres.Lazy;
import etlbench.postgres.Relation;
import etlbench.postgres.Relations;
import etlbench.postgres.Session;
import etlbench.postgres.Sql;
import etlbench.postgres.Table;
import etlbench.postgres.TableName;
import etlbench.schema.Identities;
import etlbench.verify.Comparison;
import etlbench.verify.DefinitionComparison;
import etlbench.verify.RowHash;
import etlbench.verify.Scope;
import etlbench.verify.Sequences;
import etlbench.verify.TablePair;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Both databases as an attempt finds them.
 *
 * @param source inside the snapshot, with the tables locked
 * @param snapshot the name under which another program can join that snapshot
 */
record Survey(
        CopyRequest request,
        Session source,
        Session target,
        Scope scope,
        Relations targets,
        List<TablePair> pairs,
        Supplier<RowHash> hash,
        Supplier<Identities> sourceObjects,
        Supplier<DefinitionComparison> definitions,
        Supplier<Identities> targetObjects,
        Supplier<List<Sequences.Pair>> sequences,
        String snapshot) {
    static Survey of(CopyRequest request, Session source, Session target, Scope scope, String snapshot) {
        return of(
                request,
                source,
                target,
                scope,
                new Lazy<>(() -> RowHash.between(source, target)),
                new Lazy<>(() -> new Identities(source)),
                new Lazy<>(() -> new DefinitionComparison(scope, source, request.keepAccess())),
                snapshot);
    }

    private static Survey of(
            CopyRequest request,
            Session source,
            Session target,
            Scope scope,
            Supplier<RowHash> hash,
            Supplier<Identities> sourceObjects,
            Supplier<DefinitionComparison> definitions,
            String snapshot) {
        Relations targets = new Relations(target);
        return new Survey(
                request,
                source,
                target,
                scope,
                targets,
                TablePair.all(scope, source, target, targets),
                hash,
                sourceObjects,
                definitions,
                new Lazy<>(() -> new Identities(target)),
                new Lazy<>(() -> request.sequences() ? Sequences.pair(scope, source, target, targets) : List.of()),
                snapshot);
    }

    /** With the target as it is now. */
    Survey again() {
        return of(request, source, target, scope, hash, sourceObjects, definitions, snapshot);
    }

    /** @param shared whether the target's rows outside {@code --where} are someone else's, and so do not count */
    Comparison comparison(TablePair pair, boolean shared) {
        return Comparison.of(pair, hash.get(), shared);
    }

    /** The same for a restarted server, and for its standbys. */
    Supplier<String> sourceIdentity() {
        Supplier<List<String>> system = systemIdentifier(source);
        return () -> source.facts().database() + " (OID " + source.facts().databaseOid() + ")"
                + system.get().stream()
                        .map(identifier -> " of system " + identifier)
                        .collect(joining());
    }

    /** None if the role may not read it. */
    static Supplier<List<String>> systemIdentifier(Session session) {
        return session.facts().showsSystem()
                ? session.soon("SELECT system_identifier FROM pg_control_system()", row -> row.getString(1))
                : List::of;
    }

    /** The target's heaps that will hold every row that the source has. */
    List<Long> completeHeaps() {
        return pairs.stream()
                .filter(pair -> pair.condition().isEmpty() && wantsAllPartitions(pair))
                .flatMap(pair -> pair.target().stream())
                .flatMap(table -> table.heaps().stream())
                .map(Table.Heap::oid)
                .toList();
    }

    boolean wantsAllPartitions(TablePair pair) {
        return !pair.source().partitioned()
                || scope
                        .source()
                        .withDescendants(
                                scope.source().find(pair.source().oid()).orElseThrow())
                        .stream()
                        .allMatch(scope::wantsRows);
    }

    /** The target's, where the source's are selected and have rows. */
    List<Relation> materializedViews() {
        return scope.selected().stream()
                .filter(view -> view.kind() == 'm' && view.populated() && scope.wantsRows(view))
                .flatMap(view -> targets.find(view.name()).stream())
                .filter(view -> view.kind() == 'm')
                .toList();
    }

    /** Those of the pairs whose target table has a row. */
    Set<TableName> withTargetRows(List<TablePair> some) {
        if (some.isEmpty()) {
            return Set.of();
        }
        // Most are heaps with no pages at all, which is much quicker to ask.
        Set<Long> stored = Set.copyOf(target.soon(
                        "",
                        "SELECT oid FROM pg_class WHERE oid = ANY ("
                                + Sql.oids(some.stream()
                                        .map(pair -> pair.copy().oid())
                                        .toList())
                                + ") AND (pg_relation_size(oid) > 0 OR relam <> (SELECT oid FROM pg_am WHERE amname = 'heap'))",
                        row -> row.getLong(1))
                .get());
        return withRows(
                target,
                some.stream().filter(pair -> stored.contains(pair.copy().oid())).toList(),
                pair -> pair.copy().from());
    }

    /** Those whose source table has one, whatever the condition. */
    Set<TableName> withSourceRows(List<TablePair> some) {
        return withRows(source, some, pair -> pair.source().from());
    }

    private static Set<TableName> withRows(Session session, List<TablePair> pairs, Function<TablePair, String> from) {
        Set<TableName> found = new HashSet<>();
        for (List<TablePair> batch : Batches.of(pairs, 100)) {
            String sql = IntStream.range(0, batch.size())
                    .mapToObj(index ->
                            "SELECT " + index + " WHERE EXISTS (SELECT FROM " + from.apply(batch.get(index)) + ")")
                    .collect(joining(" UNION ALL "));
            // The locks that a query takes end with it.
            session.soon("", sql, row -> found.add(batch.get(row.getInt(1)).targetName()));
        }
        session.flush();
        return found;
    }
}
