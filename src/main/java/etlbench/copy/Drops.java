package etlbench.copy;

import static java.util.Objects.requireNonNull;

import etlbench.postgres.Relation;
import etlbench.postgres.Sql;
import etlbench.schema.CatalogAddress;
import etlbench.schema.Definition;
import etlbench.schema.DropOrder;
import etlbench.schema.Dump;
import etlbench.schema.Identities.Identity;
import etlbench.schema.ObjectGraph;
import etlbench.schema.ObjectGraph.Node;
import etlbench.schema.Replacement;
import etlbench.schema.UserMappings;
import etlbench.sink.SetAside;
import etlbench.sink.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** What a copy drops from the target: whether it may, the steps that do it, and what does not come back. */
final class Drops {
    private static final String COLUMNS =
            "SELECT attname FROM pg_attribute WHERE attrelid = ?::oid AND attnum > 0 AND NOT attisdropped";

    private final Survey survey;
    private final Replacement replacement;
    private final ObjectGraph target;
    private final Predicate<Node> replaceable;
    private final Predicate<Node> selectedOnSource;
    private final List<Node> nodes;

    /**
     * @param replaceable whether an object or part of the target may give way to what the source has
     * @param selectedOnSource whether the copy makes an object or part of the source, if the target lacks it
     */
    Drops(Survey survey, Replacement replacement, Predicate<Node> replaceable, Predicate<Node> selectedOnSource) {
        this.selectedOnSource = selectedOnSource;
        this.survey = survey;
        this.replacement = replacement;
        this.target = replacement.target();
        this.replaceable = replaceable;
        this.nodes = replacement.dropped().stream()
                .flatMap(object -> target.find(object).stream())
                .toList();
    }

    /** Those that are not put back as the target had them. */
    List<Node> replaced() {
        return nodes.stream().filter(replaceable).toList();
    }

    /** The tables, views and sequences among them. */
    List<Relation> relations() {
        return replaced().stream().flatMap(node -> relation(node).stream()).toList();
    }

    /** The source's foreign keys whose namesakes are dropped, and were valid. */
    List<CatalogAddress> validForeignKeys() {
        Set<Long> valid = Set.copyOf(survey.target()
                .list("SELECT oid FROM pg_constraint WHERE contype = 'f' AND convalidated", row -> row.getLong(1)));
        return nodes.stream()
                .filter(node -> node.isType("foreign key")
                        && valid.contains(node.identity().oid()))
                .flatMap(node -> replacement.source().namesake(node.identity()).stream())
                .map(Node::address)
                .toList();
    }

    /** Whether the selection has something of its kind and name to take its place. */
    boolean comesBack(Node node) {
        return isRenamed(node.whole())
                || replacement
                        .source()
                        .namesake(node.identity())
                        .filter(selectedOnSource)
                        .filter(original -> original.identity()
                                .type()
                                .equals(node.identity().type()))
                        .isPresent();
    }

    private boolean isRenamed(Identity object) {
        return survey.scope().selection().into().isPresent()
                && object.catalog() == Definition.RELATIONS
                && survey.targets()
                        .find(survey.scope().targetName(survey.scope().tables().get(0)))
                        .filter(table -> table.oid() == object.oid())
                        .isPresent();
    }

    List<String> problems() {
        List<String> problems = new ArrayList<>();
        for (CatalogAddress object : replacement.dropped()) {
            Optional<Replacement.Cause> cause = replacement.cause(object);
            // What rests on an object that has been named already is not worth a line.
            if (isForbidden(object) && cause.filter(this::followsForbidden).isEmpty() && !goesWithForbidden(object)) {
                problems.add(conflict(object, cause));
            }
        }
        for (Node key : keptForeignKeys()) {
            target.referenced(key.address()).stream()
                    .filter(need -> replacement.dropped().contains(need.address()) && !comesBack(need))
                    .findFirst()
                    .ifPresent(need -> problems.add("The source no longer has " + need + ", but on the target " + key
                            + " needs it, and is outside the selection. Select its table too, or drop the key."));
        }
        problems.addAll(new FunctionCallers(survey, replacement)
                .problems(replaced().stream().filter(node -> !comesBack(node)).toList(), replaceable));
        replaced().stream()
                .filter(this::losesOptions)
                .forEach(mapping -> problems.add("The mirror would make " + mapping + " anew, but "
                        + survey.source().endpoint().user()
                        + " may not read its options on the source. Alter the server on the target first."));
        replaced().stream()
                .filter(this::isOthersExtension)
                .forEach(
                        extension -> problems.add(
                                "The mirror would drop " + extension + ", which "
                                        + survey.target().endpoint().user()
                                        + " does not own. Have its owner drop it, create it on the source too, or leave extensions out with --schema."));
        for (Relation table : withExcludedData()) {
            if (survey.target().holds(anyRow(table))) {
                problems.add(table.name() + " would have to be dropped to match the source, and --exclude-data keeps"
                        + " its rows. Alter or empty it on the target, or leave it out with --exclude.");
            }
        }
        return problems;
    }

    private boolean losesOptions(Node node) {
        return node.isType("user mapping")
                && replacement
                        .source()
                        .namesake(node.identity())
                        .filter(original -> UserMappings.hidesOptions(survey.source(), original.identity()))
                        .isPresent();
    }

    private boolean isOthersExtension(Node node) {
        return node.isType("extension")
                && !survey.target()
                        .holds(
                                "SELECT pg_has_role(extowner, 'USAGE') FROM pg_extension WHERE oid = ?::oid",
                                node.identity().oid());
    }

    private boolean goesWithForbidden(CatalogAddress object) {
        return target.find(object)
                .filter(part -> !part.isWhole())
                .map(part -> part.whole().address())
                .filter(whole -> replacement.dropped().contains(whole) && isForbidden(whole))
                .flatMap(replacement::cause)
                .filter(cause -> !cause.object().equals(object))
                .isPresent();
    }

    private boolean followsForbidden(Replacement.Cause cause) {
        return cause.reason() == Replacement.Reason.RESTS_ON
                && (isForbidden(cause.object())
                        || replacement
                                .cause(cause.object())
                                .filter(this::followsForbidden)
                                .isPresent());
    }

    private boolean isForbidden(CatalogAddress object) {
        Node node = target.find(object).orElse(null);
        if (node == null) {
            return !replacement.goesAlong(object);
        }
        // What is owned comes back with its owner, except that the index of a partition is made by itself.
        boolean followsOwner = target.isOwned(object) && !node.isType("index");
        // A schema takes its default privileges along, which --no-owner does not select.
        return !replaceable.test(node) && !followsOwner && !node.isType("foreign key", "default acl");
    }

    private String conflict(CatalogAddress object, Optional<Replacement.Cause> cause) {
        String subject = describe(object);
        if (cause.isEmpty()) {
            return "On the target, " + subject
                    + " would have to be dropped, and is outside the selection. Select it too.";
        }
        CatalogAddress other = cause.get().object();
        if (cause.get().reason() == Replacement.Reason.HOLDS_RESULTS_OF) {
            return "The source has changed " + describe(other) + ". On the target, " + subject
                    + " holds its results, and is outside the selection. Select that table too.";
        }
        if (cause.get().reason() == Replacement.Reason.HAS_NAME_OF) {
            Identity original = replacement.source().find(other).orElseThrow().whole();
            Identity holder = target.nearest(object).orElseThrow().whole();
            return "The source's " + original.type() + " " + original.name() + " needs the name of " + subject
                    + ". On the target that belongs to " + holder
                    + ", which is outside the selection. Rename it, or drop it.";
        }
        // A view is dropped for the sake of its own rule, and a key for that of its index.
        if (target.isOwned(other)
                && target.nearest(other)
                        .map(Node::whole)
                        .equals(target.nearest(object).map(Node::whole))) {
            return conflict(object, replacement.cause(other));
        }
        return "On the target, " + describe(other) + " must be dropped, but " + subject
                + " rests on it and would not come back. Select it too, or drop it."
                + (target.nearest(other).filter(this::comesBack).isPresent()
                        ? " If you first make the source's change on the target by hand, nothing need be dropped."
                        : "");
    }

    private String describe(CatalogAddress object) {
        return target.nearest(object)
                .map(Node::toString)
                .orElseGet(() -> "the "
                        + survey.target()
                                .text("SELECT pg_describe_object(?::oid, ?::oid, 0)", object.catalog(), object.oid()));
    }

    /** The drops, and the steps that later put back the foreign keys of tables that are left as they are. */
    List<Step> steps(List<Step> detachments) {
        List<Step> steps = new ArrayList<>();
        for (Relation table : withExcludedData()) {
            // Rows may have come since the plan was made.
            String body = "BEGIN IF (" + anyRow(table)
                    + ") THEN RAISE EXCEPTION '% now holds rows, which --exclude-data keeps', "
                    + Sql.literal(table.name().toString()) + "; END IF; END";
            steps.add(new Step(
                    Step.Phase.DEFINE,
                    "room for " + table.name(),
                    (table.isTable() ? "LOCK TABLE ONLY " + table.name().sql() + "; " : "") + "DO "
                            + Sql.literal(body)));
        }
        List<Node> order = DropOrder.of(replacement);
        // No foreign key may be in the way of a detachment, and the parent must still be there.
        Predicate<Node> early =
                node -> node.isType("event trigger") || (!detachments.isEmpty() && node.isType("foreign key"));
        order.stream().filter(early).map(Drops::step).forEach(steps::add);
        steps.addAll(detachments);
        order.stream().filter(early.negate()).map(Drops::step).forEach(steps::add);
        List<Node> kept = keptForeignKeys();
        if (!kept.isEmpty()) {
            Map<String, List<Step>> restoring = SetAside.Obstacle.FOREIGN_KEYS.removals(
                    survey.target(), kept.stream().map(key -> key.whole().oid()).toList());
            // They were valid, and so have no fallback.
            kept.stream()
                    .flatMap(key -> requireNonNull(restoring.get(key.dropping())).stream())
                    .forEach(step -> steps.add(
                            new Step(step.phase(), step.subject(), Phases.settings(step.phase()) + step.sql())));
        }
        return steps;
    }

    private static Step step(Node node) {
        return new Step(Step.Phase.DEFINE, "room for " + node, Dump.SETTINGS + node.dropping());
    }

    /** A line for each thing that goes for good. The parts of an object that goes are not listed. */
    List<String> removals() {
        List<String> removals = new ArrayList<>();
        for (Node node : replaced()) {
            if (comesBack(node)) {
                removals.addAll(lostColumns(node));
            } else if (!target.isOwned(node.address())
                    && (node.isWhole() || remains(node.whole().address()))) {
                removals.add(node.toString());
            }
        }
        return removals.stream().sorted().toList();
    }

    private boolean remains(CatalogAddress object) {
        return !replacement.dropped().contains(object)
                || target.find(object).filter(this::comesBack).isPresent();
    }

    private List<String> lostColumns(Node table) {
        if (!table.isType("table")) {
            return List.of();
        }
        List<String> kept = sourceColumns(table);
        return survey
                .target()
                .texts(COLUMNS + " AND attislocal", table.identity().oid())
                .stream()
                .filter(column -> !kept.contains(column))
                .map(column -> "the column " + table.identity().name() + "."
                        + survey.target().text("SELECT quote_ident(?)", column))
                .toList();
    }

    /** @param relation one that comes back */
    boolean keepsColumn(Node relation, String column) {
        return sourceColumns(relation).contains(column);
    }

    private List<String> sourceColumns(Node relation) {
        long original = isRenamed(relation.identity())
                ? survey.scope().tables().get(0).oid()
                : replacement
                        .source()
                        .namesake(relation.identity())
                        .orElseThrow()
                        .identity()
                        .oid();
        return survey.source().texts(COLUMNS, original);
    }

    private List<Node> keptForeignKeys() {
        return nodes.stream()
                .filter(node ->
                        node.isType("foreign key") && !replaceable.test(node) && !target.isOwned(node.address()))
                .filter(node -> !replacement.dropped().contains(node.whole().address()))
                .toList();
    }

    private List<Relation> withExcludedData() {
        return relations().stream()
                .filter(table -> table.kind() == 'r' || (table.kind() == 'm' && table.populated()))
                .filter(this::hasExcludedData)
                .toList();
    }

    private boolean hasExcludedData(Relation table) {
        return survey.scope().selection().excludesData(table.name())
                || table.parents().stream()
                        .flatMap(parent -> survey.targets().find(parent).stream())
                        .anyMatch(this::hasExcludedData);
    }

    private static String anyRow(Relation table) {
        return "SELECT EXISTS (SELECT FROM ONLY " + table.name().sql() + ")";
    }

    private Optional<Relation> relation(Node node) {
        return node.identity().catalog() == Definition.RELATIONS
                ? survey.targets().find(node.identity().oid())
                : Optional.empty();
    }
}
