package etlbench.verify;

import static java.util.stream.Collectors.toSet;

import etlbench.postgres.Lazy;
import etlbench.postgres.Relation;
import etlbench.postgres.Session;
import etlbench.schema.DefinitionDifference;
import etlbench.schema.Definitions;
import etlbench.schema.Definitions.Entry;
import etlbench.schema.Definitions.Part;
import etlbench.schema.Dependencies;
import etlbench.schema.Identities.Identity;
import etlbench.schema.SqlText;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The parts of selected objects that a right copy does not have, because of the selection or of what the target's server lacks. */
final class ExpectedOmissions {
    private static final long POLICIES = 3256;
    private static final long CONSTRAINTS = 2606;

    private final Scope scope;
    private final Dependencies dependencies;
    private final SelectedObjects selected;
    private final Map<Long, List<String>> rolesOfPolicies = new HashMap<>();
    private final Map<Long, Long> referencedTables = new HashMap<>();

    ExpectedOmissions(
            Scope scope, Session source, Dependencies dependencies, SelectedObjects selected, boolean access) {
        this.scope = scope;
        this.dependencies = dependencies;
        this.selected = selected;
        if (!access) {
            source.soon(
                    "SELECT p.oid, rolname FROM pg_policy p JOIN pg_roles r ON r.oid = ANY (polroles)",
                    row -> rolesOfPolicies
                            .computeIfAbsent(row.getLong(1), policy -> new ArrayList<>())
                            .add(row.getString(2)));
        }
        source.each(
                "SELECT oid, confrelid FROM pg_constraint WHERE contype = 'f'",
                row -> referencedTables.put(row.getLong(1), row.getLong(2)));
    }

    /** @param present all the objects of the target */
    Predicate<DefinitionDifference> on(Session target, Collection<Identity> present) {
        Supplier<Set<String>> objects =
                new Lazy<>(() -> present.stream().map(Definitions::key).collect(toSet()));
        Supplier<List<String>> roles = new Lazy<>(() -> target.texts("SELECT rolname FROM pg_roles"));
        Supplier<List<String>> tablespaces = new Lazy<>(() -> target.texts("SELECT spcname FROM pg_tablespace"));
        return difference -> {
            Entry original = difference.source().orElse(null);
            if (original == null) {
                return false;
            }
            if (difference.target().isPresent()) {
                return original.part() == Part.CONSTRAINT
                        && refersToOmittedRows(original)
                        && difference.target().get().text().endsWith(" NOT VALID")
                        && SqlText.isSame(
                                original.text() + " NOT VALID",
                                difference.target().get().text(),
                                false);
            }
            return dependencies.needs(original).stream()
                            .anyMatch(needed ->
                                    !selected.contains(needed) && !objects.get().contains(Definitions.key(needed)))
                    // Before version 18, a partitioned table cannot have a foreign key that is NOT VALID.
                    || (target.version() < 18 && refersToOmittedRows(original) && isPartitioned(original.object()))
                    || (original.catalog() == POLICIES
                            && !roles.get().containsAll(rolesOfPolicies.getOrDefault(original.oid(), List.of())))
                    || (original.part() == Part.TABLESPACE && !tablespaces.get().contains(original.text()));
        };
    }

    /** Whether it is a foreign key into a table of which the selection does not take every row. */
    private boolean refersToOmittedRows(Entry entry) {
        return Optional.ofNullable(entry.catalog() == CONSTRAINTS ? referencedTables.get(entry.oid()) : null)
                .flatMap(scope.source()::find)
                .filter(table -> scope.condition().isPresent()
                        || !(table.isPartitioned() ? scope.source().withDescendants(table) : List.of(table))
                                .stream().allMatch(scope::wantsRows))
                .isPresent();
    }

    private boolean isPartitioned(Identity table) {
        return scope.source().find(table.oid()).filter(Relation::isPartitioned).isPresent();
    }
}
