package etlbench.copy;

import etlbench.postgres.Relation;
import etlbench.schema.Definition;
import etlbench.schema.Dump;
import etlbench.verify.Scope;
import java.util.List;
import java.util.Optional;

/** A foreign key that the target never had may refer to rows that the selection leaves out, and then comes NOT VALID. */
record NewForeignKeys(Survey survey, Dump dump, Shortfall shortfall) {
    /** What to run if the rows break the key; empty if the key must hold. */
    Optional<String> fallback(Definition key, String sql) {
        Definition table = dump.whole(key);
        List<Definition> others = dump.needs(key).stream()
                .map(dump::whole)
                .filter(need -> need.isKind("TABLE") && !need.equals(table))
                .toList();
        if (shortfall.hadValidNamesake(key)
                || sql.strip().endsWith(" NOT VALID;")
                || (others.isEmpty() ? List.of(table) : others).stream().allMatch(this::getsAllRows)) {
            return Optional.empty();
        }
        // Before PostgreSQL 18 a partitioned table cannot have a key that is not valid.
        return Optional.of(
                relation(table).filter(Relation::isPartitioned).isPresent()
                        ? ""
                        : sql.replaceFirst(";\\s*\\z", " NOT VALID;"));
    }

    private boolean getsAllRows(Definition table) {
        Scope scope = survey.scope();
        return scope.selection().where().isEmpty()
                && relation(table).stream()
                        .flatMap(top ->
                                (top.isPartitioned() ? scope.source().withDescendants(top) : List.of(top)).stream())
                        .allMatch(scope::wantsRows);
    }

    private Optional<Relation> relation(Definition table) {
        return survey.scope().source().find(table.oid());
    }
}
