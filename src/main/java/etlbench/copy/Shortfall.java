package etlbench.copy;

import etlbench.postgres.Relation;
import etlbench.postgres.TableName;
import etlbench.schema.CatalogAddress;
import etlbench.schema.Definition;
import etlbench.schema.Dump;
import etlbench.schema.Identities;
import etlbench.verify.Scope;
import etlbench.verify.TablePair;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Which of the source's objects a copy selects, and which of those the target lacks. */
final class Shortfall {
    private final Survey survey;
    private final Scope scope;
    private final Identities originals;
    private final Identities present;
    private final boolean emptyDatabase;
    private final List<Relation> copiedWhole = new ArrayList<>();
    private final Set<String> dropped = new HashSet<>();
    private final Set<TableName> droppedRelations = new HashSet<>();
    private final Set<CatalogAddress> wanted = new HashSet<>();
    private final Set<CatalogAddress> parts = new HashSet<>();
    private final Set<CatalogAddress> inPlace = new HashSet<>();
    private final Map<CatalogAddress, String> alterations = new HashMap<>();
    private final Set<CatalogAddress> needy = new HashSet<>();
    private final Set<CatalogAddress> validKeys = new HashSet<>();

    Shortfall(Survey survey) {
        this.survey = survey;
        this.scope = survey.scope();
        this.originals = survey.sourceObjects().get();
        this.present = survey.targetObjects().get();
        this.emptyDatabase = survey.targets().all().stream().allMatch(Relation::ofExtension);
        for (TablePair pair : survey.pairs()) {
            scope.source()
                    .find(pair.source().oid())
                    .filter(table ->
                            table.isPartitioned() && !survey.request().mode().mirrors())
                    .ifPresent(copiedWhole::add);
        }
    }

    /** What is dropped then counts as lacking. */
    void drop(Drops drops) {
        drops.replaced().forEach(node -> dropped.add(node.identity().key()));
        drops.relations().forEach(relation -> droppedRelations.add(relation.name()));
        validKeys.addAll(drops.validForeignKeys());
    }

    /** Parts of the source, such as indexes, that are lacking even if the target has their tables. */
    void addParts(Collection<CatalogAddress> addresses) {
        parts.addAll(addresses);
    }

    /** Functions and views of the source that take their namesakes' place by CREATE OR REPLACE. */
    void replaceInPlace(Collection<CatalogAddress> addresses) {
        inPlace.addAll(addresses);
        wanted.addAll(addresses);
    }

    /** This SQL takes the place of the table's entry in the dump: after the types that it needs, and before its views. */
    void alterInPlace(CatalogAddress table, String sql) {
        replaceInPlace(List.of(table));
        alterations.put(table, sql);
    }

    Optional<String> alteration(Definition definition) {
        return Optional.ofNullable(alterations.get(definition.address()));
    }

    /** An object of the source that counts as selected, although the selection only needs it. */
    void addWanted(CatalogAddress address) {
        wanted.add(address);
    }

    /** Objects of the source that do not come from the dump, although what they need must. */
    void addNeedsOf(Collection<CatalogAddress> addresses) {
        needy.addAll(addresses);
    }

    boolean isReplacedInPlace(Definition definition) {
        return inPlace.contains(definition.address());
    }

    boolean bringsItsNeeds(Definition definition) {
        return needy.contains(definition.address());
    }

    boolean hadValidNamesake(Definition foreignKey) {
        return validKeys.contains(foreignKey.address());
    }

    /** Whether an entry must run: it belongs to a lacking object or part, or replaces what is there. */
    boolean isOwed(Dump dump, Definition definition) {
        Definition whole = dump.whole(definition);

        return isLacking(whole)
                || dump.isWithin(definition, entry -> parts.contains(entry.address()))
                || isReplacedInPlace(definition.isViewQuery() ? whole : definition);
    }

    /** Whether the target has the object, or had it until now. */
    boolean replacesSomething(Definition whole) {
        return identity(whole).filter(present::has).isPresent();
    }

    boolean isDropped(TableName relation) {
        return droppedRelations.contains(relation);
    }

    boolean isDropped(Identities.Identity object) {
        return dropped.contains(object.key());
    }

    boolean isEmpty() {
        return parts.isEmpty()
                && inPlace.isEmpty()
                && needy.isEmpty()
                && originals.all().stream().noneMatch(object -> isSelected(object) && isLacking(object));
    }

    /** A database that is in use keeps its own settings and grants. */
    boolean takesDatabaseSettings() {
        return emptyDatabase;
    }

    boolean targetHasSchema(String schema) {
        return present.all().stream().anyMatch(object -> object.schema().equals(schema));
    }

    /** The object that an entry of the dump makes, unless it is a part of one or belongs to the database. */
    Optional<Identities.Identity> identity(Definition definition) {
        return originals.of(definition).filter(object -> !isSharedPublicSchema(object));
    }

    /** Such as a grant on a built-in function, or on the schema {@code public} that every database has. */
    boolean belongsToDatabase(Definition whole) {
        return identity(whole).isEmpty();
    }

    boolean isSelected(Definition whole) {
        boolean publicGrants = whole.isKind("ACL") && whole.name().equals("SCHEMA public");
        return originals
                .of(whole)
                .map(this::isSelected)
                .orElse(scope.selection().isWholeDatabase() || (publicGrants && scope.coversSchema("public")));
    }

    boolean isLacking(Definition whole) {
        return identity(whole).map(this::isLacking).orElse(emptyDatabase);
    }

    /** Whether it is a partition whose parent is in the target, and stays. */
    boolean hasExistingParent(Definition table) {
        return scope.source().find(table.oid()).stream()
                .flatMap(partition -> partition.parents().stream())
                .flatMap(parent -> scope.source().find(parent).stream())
                .anyMatch(parent -> !isLacking(parent));
    }

    private boolean isSharedPublicSchema(Identities.Identity object) {
        return object.type().equals("schema")
                && object.name().equals("public")
                && present.has(object)
                && scope.coversSchema("public");
    }

    boolean isSelected(Identities.Identity object) {
        if (wanted.contains(object.address())) {
            return true;
        }
        if (object.catalog() != Definition.RELATIONS) {
            return scope.coversSchema(object.schema());
        }
        return !object.ownedSequence()
                && scope.source()
                        .find(object.oid())
                        .filter(scope.selected()::contains)
                        .filter(table -> !hasOtherLayout(table))
                        .isPresent();
    }

    /** The partitions of a table that goes as a whole are not wanted in a target that has its own layout. */
    private boolean hasOtherLayout(Relation partition) {
        return copiedWhole.stream()
                .filter(table -> !table.equals(partition) && !isLacking(table))
                .anyMatch(table -> scope.source().withDescendants(table).contains(partition));
    }

    private boolean isLacking(Identities.Identity object) {
        Optional<Relation> relation =
                object.catalog() == Definition.RELATIONS ? scope.source().find(object.oid()) : Optional.empty();
        return relation.map(this::isLacking).orElseGet(() -> !present.has(object) || isDropped(object));
    }

    boolean isLacking(Relation relation) {
        TableName name = scope.targetName(relation);
        return survey.targets().find(name).isEmpty() || isDropped(name);
    }
}
