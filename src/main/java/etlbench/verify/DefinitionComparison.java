package etlbench.verify;

import static java.util.stream.Collectors.toSet;

import etlbench.postgres.Relation;
import etlbench.postgres.Relations;
import etlbench.postgres.Session;
import etlbench.schema.BuiltInGrants;
import etlbench.schema.Definition;
import etlbench.schema.DefinitionDifference;
import etlbench.schema.Definitions;
import etlbench.schema.Dependencies;
import etlbench.schema.Identities.Identity;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Compares the definitions within a selection. What a right copy of that selection lacks is no difference. */
public final class DefinitionComparison {
    private final Scope scope;
    private final boolean access;
    private final SelectedObjects selected;
    private final Optional<RenamedTable> renamed;
    private final Definitions originals;
    private final ExpectedOmissions omissions;
    private final Optional<BuiltInGrants> builtInGrants;

    /**
     * Reads the source's side, so the session may be closed afterwards.
     *
     * @param access whether owners and grants count
     */
    public DefinitionComparison(Scope scope, Session source, boolean access) {
        this.scope = scope;
        this.access = access;
        Dependencies dependencies = new Dependencies(source, !scope.selection().isWholeDatabase());
        this.selected = new SelectedObjects(dependencies, scope.excluded(), chosen(scope.selected())).withNeeds();
        this.renamed = scope.selection().into().map(name -> new RenamedTable(scope, source));
        Definitions definitions = read(source, selected.all());
        this.originals = renamed.map(table -> definitions.map(table::rename)).orElse(definitions);
        this.omissions = new ExpectedOmissions(scope, source, dependencies, selected, access);
        this.builtInGrants = access && scope.selection().isWholeDatabase()
                ? Optional.of(BuiltInGrants.read(source))
                : Optional.empty();
    }

    /** A line for each difference, with those in the grants on built-in objects. */
    public List<String> report(Session target) {
        List<String> lines = new ArrayList<>();
        against(target).forEach(difference -> lines.add(difference.toString()));
        builtInGrants.ifPresent(grants -> lines.addAll(grants.differences(BuiltInGrants.read(target))));
        return lines;
    }

    /** The source's, where they count. */
    public Optional<BuiltInGrants> builtInGrants() {
        return builtInGrants;
    }

    /** The differences from the target as it is now, in both directions. With --into, entries have the target's names. */
    public List<DefinitionDifference> against(Session target) {
        Relations relations = new Relations(target);
        Dependencies dependencies = new Dependencies(target, false);
        Set<String> namesakes = originals.entries().stream()
                .filter(entry -> entry.part() == Definitions.Part.OBJECT)
                .map(entry -> Definitions.key(entry.object()))
                .collect(toSet());
        Predicate<Identity> chosen = chosen(selectedOn(relations));
        SelectedObjects present = new SelectedObjects(dependencies, excludedOn(relations), chosen);
        List<Identity> copies = dependencies.objects().stream()
                .filter(object -> namesakes.contains(Definitions.key(object))
                        || (present.contains(object) && !selected.isLeftOut(object) && !isLoadHistory(object)))
                .toList();

        List<DefinitionDifference> differences = new ArrayList<>(originals.differences(read(target, copies)));
        renamed.ifPresent(table -> differences.removeIf(table::explains));
        omissions.removeFrom(differences, target, dependencies.objects());
        return differences;
    }

    /** Whether the source has an object of that kind and name within the selection. */
    public boolean selects(Identity object) {
        return selected.contains(object);
    }

    public static boolean isLoadHistory(Identity object) {
        return object.type().equals("table") && object.name().endsWith(".bench_load_history");
    }

    private Definitions read(Session session, Collection<Identity> objects) {
        Definitions definitions = Definitions.of(session, objects);
        return access
                ? definitions
                : definitions.filter(entry ->
                        !entry.part().isAccess() && !entry.object().type().equals("default acl"));
    }

    /** These relations, and the other objects of the selected schemas. A column's sequence goes with its table. */
    private Predicate<Identity> chosen(Set<Relation> relations) {
        Set<Long> oids = relations.stream().map(Relation::oid).collect(toSet());
        return object -> object.catalog() == Definition.RELATIONS
                ? oids.contains(object.oid()) && !object.ownedSequence()
                : scope.coversSchema(object.schema());
    }

    /** The target may have partitions and inheritance children of its own. */
    private Set<Relation> selectedOn(Relations target) {
        Set<Relation> relations = new HashSet<>();
        target.all().stream().filter(scope::covers).forEach(relations::add);
        for (Relation table : scope.tables()) {
            target.find(scope.targetName(table)).stream()
                    .flatMap(copy -> target.withDescendants(copy).stream())
                    .filter(member -> member.isPartition() || !isUnselectedOnSource(member))
                    .forEach(relations::add);
        }
        return relations;
    }

    /** --schema does not take in an inheritance child that lies in another schema. */
    private boolean isUnselectedOnSource(Relation copy) {
        return scope.source()
                .find(copy.name())
                .filter(original ->
                        !original.parents().isEmpty() && !scope.selected().contains(original))
                .isPresent();
    }

    private List<Relation> excludedOn(Relations target) {
        return target.all().stream()
                .filter(relation -> scope.selection().excludes(relation.name()))
                .flatMap(relation -> target.withDescendants(relation).stream())
                .toList();
    }
}
