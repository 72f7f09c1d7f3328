package etlbench.copy;

import etlbench.postgres.Lazy;
import etlbench.schema.CatalogAddress;
import etlbench.schema.CreateOrReplace;
import etlbench.schema.DefinitionDifference;
import etlbench.schema.Definitions.Entry;
import etlbench.schema.Definitions.Part;
import etlbench.schema.EnumLabels;
import etlbench.schema.Identities.Identity;
import etlbench.schema.ObjectGraph.Node;
import etlbench.schema.Replacement;
import etlbench.sink.Step;
import etlbench.verify.DefinitionComparison;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Chooses for each difference between the two sides the least change that removes it. */
final class Mirror {
    private final Survey survey;
    private final DefinitionComparison comparison;
    private final Replacement replacement;
    private final CreateOrReplace replacing;
    private final Supplier<EnumLabels> enums;
    private final Optional<CatalogAddress> renamedTable;
    private final Set<CatalogAddress> extra = new HashSet<>();
    private final List<CatalogAddress> drops = new ArrayList<>();
    private final List<CatalogAddress> creations = new ArrayList<>();
    private final Set<CatalogAddress> changedFunctions = new LinkedHashSet<>();
    private final Set<Identity> replacedInPlace = new LinkedHashSet<>();
    private final Set<Identity> extendedEnums = new LinkedHashSet<>();
    private final List<DefinitionDifference> altered = new ArrayList<>();
    private final Map<Identity, Optional<AppendedColumns>> appended = new LinkedHashMap<>();

    /** Adds to the replacement whatever cannot be changed in place. */
    Mirror(Survey survey, List<DefinitionDifference> differences, Replacement replacement) {
        this.survey = survey;
        this.comparison = survey.definitions().get();
        this.replacement = replacement;
        this.replacing = new CreateOrReplace(survey.source(), survey.target());
        this.enums = new Lazy<>(() -> new EnumLabels(survey.source(), survey.target()));
        this.renamedTable = survey.scope()
                .selection()
                .into()
                .flatMap(name -> survey.targets()
                        .find(survey.scope().targetName(survey.scope().tables().get(0))))
                .map(table -> CatalogAddress.ofRelation(table.oid()));
        differences.forEach(this::decide);
        replacing.storedResults(changedFunctions).forEach(replacement::addStoredResults);
        replacement.add(drops, creations);
        // The parts of a table that --into renames have no namesakes, so they come back only with the table.
        renamedTable.filter(this::losesPart).ifPresent(table -> replacement.add(List.of(table), List.of()));
    }

    private boolean losesPart(CatalogAddress table) {
        return replacement.dropped().stream()
                .flatMap(object -> replacement.target().find(object).stream())
                .anyMatch(part -> part.whole().address().equals(table));
    }

    /** Whether it is in the selection, or is a part of an object that is. */
    boolean selectsOnSource(Node node) {
        return comparison.selects(node.whole());
    }

    boolean selectsOnTarget(Node node) {
        Identity whole = node.whole();
        return extra.contains(whole.address())
                || (isRenamed(whole) ? renamedTable.equals(Optional.of(whole.address())) : comparison.selects(whole));
    }

    /** The source's functions and views. */
    List<CatalogAddress> replacedInPlace() {
        return replacedInPlace.stream()
                .filter(this::stays)
                .map(Identity::address)
                .toList();
    }

    /** Those that {@link Alterations} removes. */
    List<DefinitionDifference> altered() {
        return altered.stream().filter(difference -> stays(difference.object())).toList();
    }

    /** By the source's table. */
    Map<CatalogAddress, AppendedColumns> appended() {
        Map<CatalogAddress, AppendedColumns> staying = new LinkedHashMap<>();
        appended.forEach((table, columns) ->
                columns.filter(found -> stays(table)).ifPresent(found -> staying.put(table.address(), found)));
        return staying;
    }

    /** Every selected enum that stays gets all its labels, whether or not a column has that type. */
    List<Step> labels() {
        return extendedEnums.stream()
                .filter(this::stays)
                .flatMap(type -> enums.get().additions(type.name()).stream())
                .map(label -> new Step(Step.Phase.DEFINE, label.subject(), label.sql()))
                .toList();
    }

    /** Whether the target has an object of this name, and keeps it. */
    boolean stays(Identity object) {
        return replacement
                .target()
                .namesake(object)
                .filter(copy -> !replacement.dropped().contains(copy.address()))
                .isPresent();
    }

    private void decide(DefinitionDifference difference) {
        Identity object = difference.object();
        Optional<Node> copy = replacement.target().namesake(object);
        if (difference.part() == Part.OBJECT && difference.source().isEmpty()) {
            extra.add(object.address());
            drops.add(object.address());
        } else if (isRenamed(object)) {
            renamedTable.ifPresent(drops::add);
        } else if (copy.isEmpty()) {
            creations.add(object.address());
        } else if (!changeInPlace(difference, copy.get().identity())) {
            drops.add(copy.get().address());
        }
    }

    private boolean isRenamed(Identity object) {
        return survey.scope().selection().into().isPresent()
                && (object.type().equals("table") || object.ownedSequence());
    }

    /** Returns false if the whole object must be dropped and made anew. */
    private boolean changeInPlace(DefinitionDifference difference, Identity copy) {
        Identity original = replacement.source().namesake(copy).orElseThrow().identity();
        if (!original.type().equals(copy.type()) || copy.type().equals("default acl")) {
            return false;
        }
        return switch (difference.part()) {
            case OWNER ->
                difference.name().isEmpty() ? altered.add(difference) : replaceStatistics(copy, difference.name());
            case GRANT, COMMENT -> altered.add(difference);
            case OBJECT -> changeDefinition(difference, original, copy);
            default ->
                switch (copy.type()) {
                    case "table", "materialized view" -> changeTable(difference, original, copy);
                    case "view" ->
                        List.of(Part.COLUMN, Part.COLUMN_ORDER, Part.OPTIONS).contains(difference.part())
                                ? changeDefinition(difference, original, copy)
                                : replacePart(difference);
                    case "sequence" -> difference.part() == Part.PERSISTENCE && altered.add(difference);
                    case "publication" -> replacePart(difference);
                    default -> false;
                };
        };
    }

    private boolean changeDefinition(DefinitionDifference difference, Identity original, Identity copy) {
        boolean possible;
        switch (copy.type()) {
            case "function", "procedure" -> {
                changedFunctions.add(copy.address());
                possible = replacing.allowsFunction(original.oid(), copy.oid());
                replacedInPlace.add(original);
            }
            case "view" -> {
                possible = replacing.allowsView(original.oid(), copy.oid());
                replacedInPlace.add(original);
            }
            case "type" -> {
                possible = enums.get().onlyLacksLabels(copy.name());
                extendedEnums.add(copy);
            }
            case "sequence" -> possible = altered.add(difference);
            default -> possible = false;
        }
        return possible;
    }

    private boolean changeTable(DefinitionDifference difference, Identity original, Identity copy) {
        return switch (difference.part()) {
            case COLUMN -> difference.target().isEmpty() && appendColumns(original, copy);
            case COLUMN_ORDER -> appendColumns(original, copy);
            case COLUMN_OPTIONS, ROW_SECURITY, CLUSTER, REPLICA_IDENTITY, TABLESPACE -> altered.add(difference);
            // Another access method takes a new table.
            case OPTIONS ->
                sides(difference).noneMatch(entry -> entry.text().startsWith("USING ")) && altered.add(difference);
            // One that only has another name cannot be dropped from under a primary key.
            case NOT_NULL -> sides(difference).count() == 1 && altered.add(difference);
            default -> replacePart(difference);
        };
    }

    private boolean appendColumns(Identity original, Identity copy) {
        return copy.type().equals("table")
                && appended.computeIfAbsent(
                                original,
                                key -> AppendedColumns.of(
                                        survey,
                                        survey.scope()
                                                .source()
                                                .find(original.oid())
                                                .orElseThrow(),
                                        survey.targets().find(copy.oid()).orElseThrow()))
                        .isPresent();
    }

    /** Returns false for what is no part by itself, such as a column. */
    private boolean replacePart(DefinitionDifference difference) {
        Optional<Node> original =
                difference.source().flatMap(entry -> replacement.source().find(address(entry)));
        Optional<Node> copy =
                difference.target().flatMap(entry -> replacement.target().find(address(entry)));
        List<Node> parts = Stream.concat(original.stream(), copy.stream()).toList();
        if (parts.isEmpty() || parts.stream().anyMatch(Node::isWhole)) {
            return false;
        }
        original.ifPresent(part -> creations.add(part.address()));
        copy.ifPresent(part -> drops.add(part.address()));
        return true;
    }

    /** @param part such as {@code statistics s} */
    private boolean replaceStatistics(Identity table, String part) {
        drops.addAll(survey.target()
                .list(
                        "SELECT tableoid, oid FROM pg_statistic_ext WHERE stxrelid = ?::oid AND 'statistics ' || stxname = ?",
                        row -> new CatalogAddress(row.getLong(1), row.getLong(2)),
                        table.oid(),
                        part));
        return true;
    }

    private static Stream<Entry> sides(DefinitionDifference difference) {
        return Stream.concat(difference.source().stream(), difference.target().stream());
    }

    static CatalogAddress address(Entry entry) {
        return new CatalogAddress(entry.catalog(), entry.oid());
    }
}
