package etlbench.copy;

import static java.util.stream.Collectors.toSet;

import etlbench.postgres.Names;
import etlbench.postgres.Relation;
import etlbench.postgres.TableName;
import etlbench.schema.Definition;
import etlbench.schema.Identities;
import etlbench.verify.Scope;
import etlbench.verify.TablePair;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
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

    Shortfall(Survey survey) {
        this.survey = survey;
        this.scope = survey.scope();
        this.originals = survey.sourceObjects().get();
        this.present = survey.targetObjects().get();
        this.emptyDatabase = survey.targets().all().stream().allMatch(Relation::ofExtension);
        for (TablePair pair : survey.pairs()) {
            scope.source()
                    .find(pair.source().oid())
                    .filter(Relation::isPartitioned)
                    .ifPresent(copiedWhole::add);
        }
    }

    /** Returns what must be dropped, in order, for these target tables to be made anew. All of it then counts as lacking. */
    List<Identities.Identity> drop(List<Relation> tables, List<String> problems) {
        Set<String> selected = originals.all().stream()
                .filter(this::isSelected)
                .map(Identities.Identity::key)
                .collect(toSet());
        List<Identities.Identity> objects =
                new Dependants(survey).dropping(tables, object -> selected.contains(object.key()), problems);
        for (Identities.Identity object : objects) {
            dropped.add(object.key());
            Names.parse(object.name())
                    .filter(name -> object.catalog() == Definition.RELATIONS)
                    .ifPresent(droppedRelations::add);
        }
        return objects;
    }

    boolean isDropped(TableName relation) {
        return droppedRelations.contains(relation);
    }

    boolean isDropped(Identities.Identity object) {
        return dropped.contains(object.key());
    }

    boolean isEmpty() {
        return originals.all().stream().noneMatch(object -> isSelected(object) && isLacking(object));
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

    private boolean isSharedPublicSchema(Identities.Identity object) {
        return object.type().equals("schema")
                && object.name().equals("public")
                && present.has(object)
                && scope.coversSchema("public");
    }

    private boolean isSelected(Identities.Identity object) {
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

    private boolean isLacking(Relation relation) {
        TableName name = scope.targetName(relation);
        return survey.targets().find(name).isEmpty() || isDropped(name);
    }
}
