package etlbench.verify;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import etlbench.postgres.Relation;
import etlbench.postgres.Relations;
import etlbench.postgres.Session;
import etlbench.schema.BuiltInGrants;
import etlbench.schema.CatalogAddress;
import etlbench.schema.Definition;
import etlbench.schema.DefinitionDifference;
import etlbench.schema.Definitions;
import etlbench.schema.Definitions.Entry;
import etlbench.schema.Dependencies;
import etlbench.schema.Identities.Identity;
import java.util.ArrayList;
import java.util.Collection;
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
        TargetRelations members = new TargetRelations(scope, relations);
        Dependencies dependencies =
                new Dependencies(target, !scope.selection().excluded().isEmpty());
        Set<String> namesakes = originals.entries().stream()
                .filter(entry -> entry.part() == Definitions.Part.OBJECT)
                .map(entry -> Definitions.key(entry.object()))
                .collect(toSet());
        Predicate<Identity> onSource = object -> namesakes.contains(Definitions.key(object));
        SelectedObjects present = new SelectedObjects(dependencies, members.excluded(), chosen(members.selected()));
        KeptObjects kept = new KeptObjects(
                target,
                relations,
                dependencies,
                object -> present.isLeftOut(object) || selected.isLeftOut(object),
                onSource);
        List<Identity> copies = dependencies.objects().stream()
                .filter(object -> onSource.test(object) || (present.contains(object) && !kept.contains(object)))
                .toList();

        List<DefinitionDifference> differences = new ArrayList<>(originals.differences(read(target, copies)));
        renamed.ifPresent(table -> differences.removeIf(table::explains));
        omissions.removeFrom(differences, target, dependencies.objects());
        members.formerChildren()
                .forEach(former -> dependencies.objects().stream()
                        .filter(object -> object.address()
                                .equals(CatalogAddress.ofRelation(former.child().oid())))
                        .forEach(child -> differences.add(new DefinitionDifference(
                                parents(child, former.original(), scope.source()),
                                parents(child, former.child(), relations)))));
        return differences;
    }

    /** The rest of a former child's definition is outside the selection. */
    private static Optional<Entry> parents(Identity child, Relation table, Relations side) {
        String names = table.parents().stream()
                .flatMap(oid -> side.find(oid).stream())
                .map(parent -> parent.name().toString())
                .collect(joining(", "));
        String text = table.isPartition() ? "PARTITION OF " + names + " " + table.bound() : "INHERITS " + names;
        return names.isEmpty()
                ? Optional.empty()
                : Optional.of(new Entry(child, Definitions.Part.INHERITANCE, "", 0, 0, text));
    }

    /** Whether the source has an object of that kind and name within the selection. */
    public boolean selects(Identity object) {
        return selected.contains(object);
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
}
