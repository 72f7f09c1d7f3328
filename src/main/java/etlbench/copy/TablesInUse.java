package etlbench.copy;

import static java.util.stream.Collectors.toSet;

import etlbench.postgres.Relation;
import etlbench.postgres.Relations;
import etlbench.postgres.Sql;
import etlbench.postgres.TableName;
import etlbench.verify.TablePair;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * The target's tables that hold the user's rows, and the empty ones that are tied to them. Filling a table piece by piece
 * takes its keys away for a while, and a table that holds rows must never lose one.
 */
final class TablesInUse {
    private static final String FOREIGN_KEYS = "SELECT conrelid, confrelid FROM pg_constraint WHERE contype = 'f'";
    // Tables that share a domain whose check a fill would take away.
    private static final String SHARED_DOMAINS = """
            SELECT a.attrelid, b.attrelid FROM pg_constraint JOIN pg_type t ON t.oid = contypid AND NOT convalidated
            JOIN pg_attribute a ON a.atttypid IN (t.oid, t.typarray) JOIN pg_attribute b ON b.atttypid IN (t.oid, t.typarray)""";

    private record Tie(Relation from, Relation to) {}

    private final Survey survey;
    private final Relations targets;
    private final Set<Relation> held = new HashSet<>();
    private final Set<Relation> tied = new HashSet<>();
    private final Set<Relation> referToMissingRows = new HashSet<>();

    /** @param withRows the paired tables that hold the user's rows */
    TablesInUse(Survey survey, Set<TableName> withRows) {
        this.survey = survey;
        this.targets = survey.targets();
        Supplier<List<Tie>> domains = ties(SHARED_DOMAINS);
        List<Tie> keys = ties(FOREIGN_KEYS).get();
        List<Tie> ties = new ArrayList<>(keys);
        ties.addAll(domains.get());
        withRows.forEach(name -> targets.find(name).ifPresent(held::add));
        held.addAll(neighboursWithPages(ties));

        held.stream().map(this::root).distinct().forEach(root -> tied.addAll(targets.withDescendants(root)));
        ties.stream()
                .filter(tie -> tied.contains(tie.from()))
                .map(tie -> root(tie.to()))
                .distinct()
                .toList()
                .forEach(root -> tied.addAll(targets.withDescendants(root)));
        Set<Long> complete = Set.copyOf(survey.completeHeaps());
        keys.stream()
                .filter(key ->
                        key.to().kind() == 'r' && !complete.contains(key.to().oid()))
                .forEach(key -> referToMissingRows.addAll(targets.withDescendants(root(key.from()))));
    }

    /** Also those outside the selection that are tied to one within it. */
    Set<TableName> held() {
        return held.stream().map(Relation::name).collect(toSet());
    }

    /** Whether a table that holds rows shares this one's keys, triggers or checks, or has a foreign key into it. */
    boolean isTied(TablePair pair) {
        return targets.find(pair.targetName()).filter(tied::contains).isPresent();
    }

    /** Whether it has a foreign key into a table that will not have all of the source's rows. */
    boolean mayBreakKey(TablePair pair) {
        return targets.find(pair.targetName())
                .filter(referToMissingRows::contains)
                .isPresent();
    }

    private Supplier<List<Tie>> ties(String query) {
        Supplier<List<Optional<Tie>>> rows = survey.target().soon(query, row -> {
            Optional<Relation> to = targets.find(row.getLong(2));
            return targets.find(row.getLong(1)).flatMap(from -> to.map(found -> new Tie(from, found)));
        });
        return () -> rows.get().stream().flatMap(Optional::stream).toList();
    }

    /** Tables that are not paired may be closed to us, so any with a page counts as holding rows. */
    private List<Relation> neighboursWithPages(List<Tie> ties) {
        Set<Relation> roots = new HashSet<>();
        for (Relation table : survey.scope().tables()) {
            targets.find(survey.scope().targetName(table)).map(this::root).ifPresent(roots::add);
            table.parents().stream()
                    .flatMap(oid -> survey.scope().source().find(oid).stream())
                    .flatMap(parent -> targets.find(parent.name()).stream())
                    .forEach(parent -> roots.add(root(parent)));
        }
        roots.addAll(ties.stream()
                .filter(tie -> roots.contains(root(tie.to())))
                .map(tie -> root(tie.from()))
                .toList());
        Set<Long> unknown = roots.stream()
                .flatMap(root -> targets.withDescendants(root).stream())
                .filter(table -> table.kind() == 'r')
                .map(Relation::oid)
                .collect(toSet());
        survey.pairs().stream()
                .flatMap(pair -> pair.target().stream())
                .forEach(table -> table.heaps().forEach(heap -> unknown.remove(heap.oid())));
        return unknown.isEmpty()
                ? List.of()
                : survey.target()
                        .list(
                                "SELECT t FROM unnest(" + Sql.oids(unknown) + ") t WHERE pg_relation_size(t) > 0",
                                row -> targets.find(row.getLong(1)).orElseThrow());
    }

    private Relation root(Relation table) {
        return table.parents().stream()
                .flatMap(oid -> targets.find(oid).stream())
                .findFirst()
                .map(this::root)
                .orElse(table);
    }
}
