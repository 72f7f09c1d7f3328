package etlbench.copy;

import static java.util.stream.Collectors.joining;

import etlbench.postgres.Batches;
import etlbench.postgres.Fingerprint;
import etlbench.postgres.Relation;
import etlbench.postgres.Relations;
import etlbench.postgres.Session;
import etlbench.postgres.Sql;
import etlbench.postgres.Table;
import etlbench.postgres.TableName;
import etlbench.verify.Comparison;
import etlbench.verify.RowHash;
import etlbench.verify.Scope;
import etlbench.verify.TablePair;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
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
        RowHash hash,
        String snapshot) {
    private static final String DEFINITIONS = """
            SELECT c.oid, concat(
                ARRAY(SELECT ROW(attname, format_type(atttypid, atttypmod), attnotnull, attidentity, attgenerated, pg_get_expr(adbin, adrelid))
                      FROM pg_attribute LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum
                      WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped ORDER BY attnum),
                ARRAY(SELECT pg_get_indexdef(indexrelid) FROM pg_index WHERE indrelid = c.oid AND indisvalid ORDER BY 1),
                ARRAY(SELECT pg_get_constraintdef(oid) FROM pg_constraint WHERE conrelid = c.oid ORDER BY 1))
            FROM pg_class c WHERE c.oid = ANY (%s)""";

    static Survey of(CopyRequest request, Session source, Session target, Scope scope, String snapshot) {
        Relations targets = new Relations(target);
        return new Survey(
                request,
                source,
                target,
                scope,
                targets,
                TablePair.all(scope, source, target, targets),
                RowHash.between(source, target),
                snapshot);
    }

    /** With the target as it is now. */
    Survey again() {
        return of(request, source, target, scope, snapshot);
    }

    /** A sync leaves the target's rows outside {@code --where} alone. Any other copy answers for the whole table. */
    Comparison comparison(TablePair pair, boolean synced) {
        return Comparison.of(pair, hash, synced);
    }

    /** The same for a restarted server, and for its standbys. */
    String sourceIdentity() {
        String database = source.text(
                "SELECT format('%s (OID %s)', datname, oid) FROM pg_database WHERE datname = current_database()");
        return database
                + systemIdentifier(source).map(system -> " of system " + system).orElse("");
    }

    static Optional<String> systemIdentifier(Session session) {
        return session.holds("SELECT has_function_privilege('pg_control_system()', 'EXECUTE')")
                ? Optional.of(session.text("SELECT system_identifier FROM pg_control_system()"))
                : Optional.empty();
    }

    /** A fingerprint of each selected table's definition on the source, by its name on the target. */
    Map<TableName, String> definitions() {
        Map<TableName, String> definitions = new HashMap<>();
        source.each(
                DEFINITIONS.formatted(Sql.oids(scope.tables().stream()
                        .filter(Relation::readable)
                        .map(Relation::oid)
                        .toList())),
                row -> definitions.put(
                        scope.targetName(scope.source().find(row.getLong(1)).orElseThrow()),
                        Fingerprint.of(row.getString(2))));
        return definitions;
    }

    /** The target's heaps that will hold every row that the source has. */
    List<Long> completeHeaps() {
        return pairs.stream()
                .filter(pair -> pair.condition().isEmpty()
                        && scope
                                .source()
                                .withDescendants(
                                        scope.source().find(pair.source().oid()).orElseThrow())
                                .stream()
                                .allMatch(member -> !pair.source().partitioned() || scope.wantsRows(member)))
                .flatMap(pair -> pair.target().stream())
                .flatMap(table -> table.heaps().stream())
                .map(Table.Heap::oid)
                .toList();
    }

    /** Those of the pairs whose target table has a row. */
    Set<TableName> withTargetRows(List<TablePair> some) {
        return withRows(target, some, pair -> pair.copy().from());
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
            session.reading(
                    "",
                    () -> session.list(
                            sql, row -> found.add(batch.get(row.getInt(1)).targetName())));
        }
        return found;
    }
}
