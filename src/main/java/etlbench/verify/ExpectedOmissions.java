package etlbench.verify;

import static java.util.stream.Collectors.toSet;

import etlbench.postgres.Lazy;
import etlbench.postgres.Names;
import etlbench.postgres.Relation;
import etlbench.postgres.Session;
import etlbench.postgres.TableName;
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
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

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
    void removeFrom(List<DefinitionDifference> differences, Session target, Collection<Identity> present) {
        Supplier<Set<String>> objects =
                new Lazy<>(() -> present.stream().map(Definitions::key).collect(toSet()));
        Supplier<List<String>> roles = new Lazy<>(() -> target.texts("SELECT rolname FROM pg_roles"));
        Supplier<List<String>> tablespaces = new Lazy<>(() -> target.texts("SELECT spcname FROM pg_tablespace"));
        removeKeysOnPartitions(differences);
        differences.removeIf(difference -> {
            if (difference.source().isEmpty()) {
                return false;
            }
            Entry original = difference.source().get();
            if (difference.target().isPresent()) {
                return refersToOmittedRows(original)
                        && isSameKey(original, difference.target().get());
            }
            return needsAbsentObject(original, objects)
                    || refersToExcludedPartition(original)
                    || (original.catalog() == POLICIES
                            && !roles.get().containsAll(rolesOfPolicies.getOrDefault(original.oid(), List.of())))
                    || (original.part() == Part.TABLESPACE && !tablespaces.get().contains(original.text()));
        });
    }

    private boolean needsAbsentObject(Entry original, Supplier<Set<String>> present) {
        return dependencies.needs(original).stream()
                .anyMatch(needed -> !selected.contains(needed) && !present.get().contains(Definitions.key(needed)));
    }

    /** Before version 18 a partitioned table cannot have a key that is NOT VALID, so a copy gives one to each partition. */
    private void removeKeysOnPartitions(List<DefinitionDifference> differences) {
        List<DefinitionDifference> expected = new ArrayList<>();
        for (DefinitionDifference missing : differences) {
            Entry key = missing.source().filter(this::refersToOmittedRows).orElse(null);
            Relation table = scope.source().find(missing.object().oid()).orElse(null);
            if (key == null || missing.target().isPresent() || table == null || !table.isPartitioned()) {
                continue;
            }
            Set<TableName> lacking = new HashSet<>();
            Set<TableName> family = new HashSet<>();
            for (Relation member : scope.source().withDescendants(table)) {
                family.add(member.name());
                if (member.kind() == 'r' && scope.selected().contains(member)) {
                    lacking.add(member.name());
                }
            }
            for (DefinitionDifference extra : differences) {
                if (extra.source().isEmpty() && isSameKey(key, extra.target().orElseThrow())) {
                    Names.parse(extra.object().name()).filter(family::contains).ifPresent(partition -> {
                        lacking.remove(partition);
                        expected.add(extra);
                    });
                }
            }
            if (lacking.isEmpty()) {
                expected.add(missing);
            }
        }
        differences.removeAll(expected);
    }

    private static boolean isSameKey(Entry original, Entry copy) {
        return copy.part() == Part.CONSTRAINT
                && SqlText.isSame(original.text(), copy.text().replaceFirst(" NOT VALID$", ""), false);
    }

    /** Whether it is a foreign key into a table of which the selection does not take every row. */
    private boolean refersToOmittedRows(Entry entry) {
        return referenced(entry).anyMatch(table -> scope.condition().isPresent() || !scope.wantsRows(table));
    }

    /** A foreign key needs the index of every partition that it refers to. */
    private boolean refersToExcludedPartition(Entry entry) {
        return referenced(entry).skip(1).anyMatch(scope.excluded()::contains);
    }

    /** The table that a foreign key refers to, then its partitions. */
    private Stream<Relation> referenced(Entry entry) {
        return Stream.ofNullable(entry.catalog() == CONSTRAINTS ? referencedTables.get(entry.oid()) : null)
                .flatMap(oid -> scope.source().find(oid).stream())
                .flatMap(table ->
                        table.isPartitioned() ? scope.source().withDescendants(table).stream() : Stream.of(table));
    }
}
