package etlbench.copy;

import static etlbench.postgres.Sql.identifier;

import etlbench.postgres.Lazy;
import etlbench.postgres.Relation;
import etlbench.schema.AlterStatements;
import etlbench.schema.CatalogAddress;
import etlbench.schema.DefinitionDifference;
import etlbench.schema.Definitions.Entry;
import etlbench.schema.Definitions.Part;
import etlbench.schema.Grants;
import etlbench.schema.Handover;
import etlbench.schema.Identities.Identity;
import etlbench.schema.ObjectGraph;
import etlbench.schema.ObjectGraph.Node;
import etlbench.schema.Replacement;
import etlbench.schema.Roles;
import etlbench.sink.Step;
import etlbench.sink.Step.Phase;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** The steps that change objects which stay in the target, where the dump has no statement for the change. */
final class Alterations {
    private final Survey survey;
    private final Replacement replacement;
    private final Roles roles;
    private final AlterStatements statements;
    private final Supplier<Handover> handover;
    private final List<DefinitionDifference> differences;
    private final Set<CatalogAddress> regranted = new HashSet<>();
    private final List<Step> before = new ArrayList<>();
    private final List<Step> after = new ArrayList<>();

    Alterations(Survey survey, Replacement replacement, Roles roles, List<DefinitionDifference> differences) {
        this.survey = survey;
        this.replacement = replacement;
        this.roles = roles;
        this.statements = new AlterStatements(survey.source(), survey.target());
        this.handover = new Lazy<>(() -> new Handover(survey.target()));
        this.differences = differences;
        differences.forEach(this::alter);
    }

    /** Within each phase, these come before the dump's statements. */
    List<Step> before() {
        return before;
    }

    List<Step> after() {
        return after;
    }

    private void alter(DefinitionDifference difference) {
        Identity original =
                replacement.source().namesake(difference.object()).orElseThrow().identity();
        Identity copy =
                replacement.target().namesake(difference.object()).orElseThrow().identity();
        Optional<String> wanted = difference.source().map(Entry::text);
        String table = "ALTER TABLE ONLY " + copy.name() + " ";
        switch (difference.part()) {
            case OBJECT ->
                before.add(step(Phase.DEFINE, "options", copy, statements.sequenceOptions(copy, wanted.orElseThrow())));
            case PERSISTENCE ->
                before.add(step(
                        Phase.DEFINE, "persistence", copy, "ALTER " + copy.sql() + " SET " + wanted.orElseThrow()));
            // The column may be new.
            case OPTIONS, COLUMN_OPTIONS ->
                after.add(step(
                        Phase.DEFINE, "options", copy, statements.storageOptions(original, copy, difference.name())));
            case NOT_NULL -> alterNotNull(difference, original, copy);
            case ROW_SECURITY ->
                after.add(
                        step(Phase.FINISH, "row security", copy, AlterStatements.rowSecurity(copy, wanted.orElse(""))));
            case CLUSTER ->
                after.add(step(Phase.FINISH, "clustering index", copy, table + wanted.orElse("SET WITHOUT CLUSTER")));
            case REPLICA_IDENTITY -> {
                // The index may come only after the rows, and a published table needs an identity while they change.
                String identity = wanted.orElse("DEFAULT");
                String meanwhile = identity.startsWith("USING") ? "FULL" : identity;
                before.add(0, step(Phase.DEFINE, "replica identity", copy, table + "REPLICA IDENTITY " + meanwhile));
                after.add(step(Phase.FINISH, "replica identity", copy, table + "REPLICA IDENTITY " + identity));
            }
            case TABLESPACE ->
                stayingSubject(difference)
                        .ifPresent(relation -> after.add(optional(step(
                                Phase.FINISH,
                                "tablespace",
                                relation.identity(),
                                "ALTER " + relation.identity().sql() + " SET TABLESPACE "
                                        + identifier(wanted.orElseGet(this::defaultTablespace))))));
            case OWNER -> wanted.ifPresent(owner -> alterOwner(copy, owner));
            case GRANT -> regrant(original, copy);
            case COMMENT -> alterComment(difference, original, copy);
            default -> throw new IllegalArgumentException(difference.toString());
        }
    }

    /** Both statements also act on the table's children. */
    private void alterNotNull(DefinitionDifference difference, Identity original, Identity copy) {
        String column = difference.name();
        Relation table = survey.scope().source().find(original.oid()).orElseThrow();
        boolean followsParent = differences.stream()
                .filter(other -> other.part() == Part.NOT_NULL && other.name().equals(column))
                .filter(other ->
                        other.source().isPresent() == difference.source().isPresent())
                .flatMap(other -> replacement.source().namesake(other.object()).stream())
                .anyMatch(parent -> table.parents().contains(parent.identity().oid()));
        if (followsParent) {
            return;
        }
        String subject = "NOT NULL constraint on " + column;
        if (difference.source().isPresent()) {
            // Keys are added in later steps, and need it.
            before.add(step(
                    Phase.INDEX,
                    subject,
                    copy,
                    statements.addingNotNull(
                            copy, column, difference.source().get().text())));
            return;
        }
        before.add(step(
                Phase.DEFINE,
                subject,
                copy,
                "ALTER TABLE " + copy.name() + " ALTER " + identifier(column) + " DROP NOT NULL"));
        for (Relation child : survey.scope().source().withDescendants(table)) {
            if (survey.source()
                    .holds(
                            "SELECT attnotnull FROM pg_attribute WHERE attrelid = ?::oid AND attname = ?",
                            child.oid(),
                            column)) {
                replacement
                        .source()
                        .find(CatalogAddress.ofRelation(child.oid()))
                        .flatMap(node -> replacement.target().namesake(node.identity()))
                        .ifPresent(node -> before.add(step(
                                Phase.INDEX,
                                subject,
                                node.identity(),
                                statements.addingNotNull(node.identity(), column, "NOT NULL"))));
            }
        }
    }

    /** A table's owner changes first, since a new sequence can belong only to a table of its own owner. */
    private void alterOwner(Identity copy, String owner) {
        boolean isSchema = copy.type().equals("schema");
        if (!isShared(copy)) {
            roles.requireAsOwner(owner);
        }
        String sql = handover.get()
                .lendingCreate(
                        "ALTER " + copy.sql() + " OWNER TO " + identifier(owner) + ";",
                        isSchema ? "" : copy.schema(),
                        owner);
        before.add(step(isShared(copy) ? Phase.FINISH : Phase.DEFINE, "owner", copy, sql));
    }

    private void regrant(Identity original, Identity copy) {
        if (regranted.add(copy.address())) {
            roles.require(roles.namedBy(original.address()));
            after.add(step(
                    Phase.FINISH,
                    "grants",
                    copy,
                    Grants.matching(survey.source(), original.address(), survey.target(), copy.address())));
        }
    }

    private void alterComment(DefinitionDifference difference, Identity original, Identity copy) {
        Optional<Node> staying = stayingSubject(difference);
        String[] kindAndName = difference.name().split(" ", 2);
        String subject = switch (kindAndName[0]) {
            case "" -> copy.sql();
            case "column" -> "COLUMN " + copy.name() + "." + identifier(kindAndName[1]);
            case "index", "statistics" ->
                staying.map(part -> part.identity().sql()).orElse("");
            default ->
                staying.isEmpty()
                        ? ""
                        : kindAndName[0].toUpperCase(Locale.ROOT) + " " + identifier(kindAndName[1]) + " ON "
                                + (copy.type().equals("type") ? "DOMAIN " : "") + copy.name();
        };
        // The comparison passes over the comment that every new database has on its schema public.
        String text = copy.type().equals("schema")
                ? survey.source()
                        .texts("SELECT obj_description(?::oid, 'pg_namespace')", original.oid())
                        .get(0)
                : difference.source().map(Entry::text).orElse(null);
        // A part that is made anew brings its comment along.
        if (!subject.isEmpty()) {
            after.add(step(Phase.FINISH, "comment", copy, AlterStatements.comment(subject, text)));
        }
    }

    /** The target's object or part that an entry is about, if it is there and stays. */
    private Optional<Node> stayingSubject(DefinitionDifference difference) {
        ObjectGraph target = replacement.target();
        return difference
                .target()
                .flatMap(entry -> target.find(Mirror.address(entry)))
                .or(() -> difference
                        .source()
                        .flatMap(entry -> replacement.source().find(Mirror.address(entry)))
                        .flatMap(original -> target.namesake(original.identity())))
                .filter(node -> !replacement.dropped().contains(node.address()));
    }

    private String defaultTablespace() {
        return survey.target()
                .text(
                        "SELECT spcname FROM pg_database JOIN pg_tablespace t ON t.oid = dattablespace WHERE datname = current_database()");
    }

    private static Step step(Phase phase, String property, Identity object, String sql) {
        Step step = new Step(phase, "the " + property + " of " + object, Phases.settings(phase) + sql);
        return isShared(object) ? optional(step) : step;
    }

    /** It may take a superuser to change these, and the data is whole without that. */
    private static boolean isShared(Identity object) {
        return object.type().equals("extension")
                || (object.type().equals("schema") && object.name().equals("public"));
    }

    private static Step optional(Step step) {
        return new Step(step.phase(), step.subject(), step.sql(), "", null);
    }
}
