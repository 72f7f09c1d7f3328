package etlbench.copy;

import static etlbench.postgres.Sql.identifier;
import static java.util.stream.Collectors.toSet;

import etlbench.failure.Failure;
import etlbench.postgres.DatabaseFailure;
import etlbench.postgres.Names;
import etlbench.postgres.Relation;
import etlbench.postgres.TableName;
import etlbench.schema.DatabaseSettings;
import etlbench.schema.Definition;
import etlbench.schema.Dump;
import etlbench.schema.Handover;
import etlbench.schema.Identities;
import etlbench.schema.Renaming;
import etlbench.schema.Roles;
import etlbench.sink.Step;
import etlbench.verify.Scope;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;

/** Works out which of the source's objects the target lacks, and the steps that make them. */
final class Blueprint {
    // These would lock the copy out of its own tables, so they wait for the end.
    private static final String[] LATE = {"ACL", "DEFAULT ACL", "POLICY", "ROW SECURITY"};

    private final Survey survey;
    private final Scope scope;
    private final Identities originals;
    private final Identities present;
    private final Roles roles;
    private final boolean ownsDatabase;
    private final Set<String> dropped = new HashSet<>();
    private final Set<TableName> droppedRelations = new HashSet<>();
    private final List<Step> steps = new ArrayList<>();
    private final List<String> notes;
    private final List<String> problems;
    private UnaryOperator<String> renaming = sql -> sql;

    Blueprint(Survey survey, List<String> notes, List<String> problems) {
        this.survey = survey;
        this.scope = survey.scope();
        this.notes = notes;
        this.problems = problems;
        this.originals = new Identities(survey.source());
        this.present = new Identities(survey.target());
        this.roles = new Roles(survey.source(), survey.target());
        // A database that is in use keeps its own settings and grants.
        this.ownsDatabase = survey.request().mode() == CopyRequest.Mode.OVERWRITE
                || survey.targets().all().stream().allMatch(Relation::ofExtension);
    }

    /** Whether a copy needs a blueprint at all. Tables that exist need no pg_dump, and nor do their catalogs need reading. */
    static boolean isNeeded(Survey survey, List<Relation> replaced) {
        return survey.request().selection().hasSchemas()
                || !replaced.isEmpty()
                || survey.scope().tables().stream()
                        .anyMatch(table -> survey.targets()
                                .find(survey.scope().targetName(table))
                                .isEmpty());
    }

    /** @param replaced target tables whose definitions no longer fit */
    List<Step> steps(List<Relation> replaced) {
        if (!replaced.isEmpty()) {
            Set<String> selected = originals.all().stream()
                    .filter(this::isSelected)
                    .map(object -> object.catalog() + object.name())
                    .collect(toSet());
            for (Identities.Identity object : new Dependants(survey)
                    .dropping(replaced, object -> selected.contains(object.catalog() + object.name()), problems)) {
                dropped.add(object.catalog() + object.name());
                Names.parse(object.name())
                        .filter(name -> object.catalog() == Definition.RELATIONS)
                        .ifPresent(droppedRelations::add);
                steps.add(new Step(Step.Phase.DEFINE, "room for " + object, object.dropping()));
            }
        }
        if (originals.all().stream().anyMatch(object -> isSelected(object) && isLacking(object))) {
            try {
                fromDump();
            } catch (Failure e) {
                if (e instanceof DatabaseFailure) {
                    throw e;
                }
                problems.add(e.getMessage());
            }
        }
        if (scope.selection().isWholeDatabase()) {
            database();
        }
        return steps;
    }

    Roles roles() {
        return roles;
    }

    private boolean isSelected(Identities.Identity object) {
        if (object.catalog() != Definition.RELATIONS) {
            return object.schema().isEmpty()
                    ? scope.selection().isWholeDatabase()
                    : scope.coversSchema(object.schema());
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
        return partition.isPartition()
                && survey.pairs().stream()
                        .anyMatch(pair -> pair.source().partitioned()
                                && pair.source().oid() != partition.oid()
                                && pair.target()
                                        .filter(table -> !isDropped(table.name()))
                                        .isPresent()
                                && scope.source()
                                        .withDescendants(scope.source()
                                                .find(pair.source().oid())
                                                .orElseThrow())
                                        .contains(partition));
    }

    boolean isDropped(TableName relation) {
        return droppedRelations.contains(relation);
    }

    private boolean isLacking(Identities.Identity object) {
        Optional<Relation> relation =
                object.catalog() == Definition.RELATIONS ? scope.source().find(object.oid()) : Optional.empty();
        if (relation.isPresent()) {
            TableName name = scope.targetName(relation.get());
            return survey.targets().find(name).isEmpty() || isDropped(name);
        }
        return !present.has(object) || dropped.contains(object.catalog() + object.name());
    }

    private void fromDump() {
        boolean access = survey.request().keepAccess();
        Dump dump = Dump.of(survey.source(), access, List.of("--snapshot=" + survey.snapshot()));
        scope.selection().into().ifPresent(name -> rename());
        Handover handover = new Handover(survey.target());
        Set<Integer> blocked = blocked(dump, Set.of());
        Predicate<Definition> wanted = definition -> dump.whole(definition).equals(definition)
                && originals
                        .of(definition)
                        .map(this::isSelected)
                        .orElse(scope.selection().isWholeDatabase()
                                || (definition.isKind("ACL")
                                        && definition.name().equals("SCHEMA public")
                                        && scope.coversSchema("public")));
        List<Definition> chosen =
                dump.select(wanted, definition -> !blocked.contains(definition.id()) && isNew(dump.whole(definition)));
        Set<Definition> made = chosen.stream().map(dump::whole).collect(toSet());
        Set<String> tablespaces = new HashSet<>(survey.target()
                .texts("SELECT quote_ident(spcname) FROM pg_tablespace WHERE has_tablespace_privilege(oid, 'CREATE')"));
        Set<String> extensions = new HashSet<>(survey.target().texts("SELECT name FROM pg_available_extensions"));

        if (!ownsDatabase) {
            dump.definitions().stream()
                    .filter(wanted)
                    .filter(this::belongsToDatabase)
                    .filter(definition -> definition.isKind("ACL"))
                    .forEach(definition ->
                            notes.add("the " + definition + " were left behind, since the target database is in use"));
        }
        List<Step> last = new ArrayList<>();
        Set<Integer> postponed = new HashSet<>();
        Set<Integer> skipped = new HashSet<>();
        for (Definition definition : chosen) {
            Definition whole = dump.whole(definition);
            List<Definition> needs =
                    dump.needs(definition).stream().map(dump::whole).toList();
            boolean joinsExisting = !made.containsAll(needs);
            if (definition.needs().stream().anyMatch(skipped::contains)
                    || (definition.isKind("INDEX ATTACH") && joinsExisting)) {
                skipped.add(definition.id());
            } else if (definition.isKind("FK CONSTRAINT")
                    && needs.stream()
                            .anyMatch(need -> !made.contains(need)
                                    && originals
                                            .of(need)
                                            .filter(this::isLacking)
                                            .isPresent())) {
                skipped.add(definition.id());
                notes.add("the " + definition + " was left behind, since the table that it refers to is not copied");
            } else {
                if (definition.isKind("EXTENSION") && !extensions.contains(definition.name())) {
                    problems.add("The target server does not have the extension " + definition.name()
                            + ". Install it there.");
                }
                if (definition.isKind("TABLE")
                        && originals.of(definition).filter(this::isSelected).isEmpty()) {
                    notes.add("the " + definition
                            + " was created without its rows, since the selection needs its definition");
                }
                requireRoles(definition, whole, access);
                // A partition that joins an existing table must bring its indexes, or it would be given them twice. And
                // pg_dump may switch a partition's copy of a trigger on or off before it creates the original.
                if ((definition.isKind("TABLE ATTACH") && joinsExisting)
                        || (definition.isKind("TRIGGER") && !definition.sql().startsWith("CREATE"))
                        || definition.needs().stream().anyMatch(postponed::contains)) {
                    postponed.add(definition.id());
                }
                (postponed.contains(definition.id()) ? last : steps)
                        .add(step(definition, whole, handover, tablespaces));
            }
        }
        steps.addAll(last);
    }

    private void rename() {
        Relation table = scope.tables().get(0);
        TableName name = scope.targetName(table);
        if (scope.tables().size() > 1 || !table.parents().isEmpty()) {
            problems.add("--into cannot create " + name + ", since " + table.name()
                    + " has partitions, heirs or a parent. Create it first.");
        } else if (!name.schema().equals(table.name().schema())
                && present.all().stream().noneMatch(object -> object.schema().equals(name.schema()))) {
            steps.add(new Step(
                    Step.Phase.DEFINE,
                    "the schema " + name.schema(),
                    "CREATE SCHEMA " + identifier(name.schema()),
                    null,
                    "DROP SCHEMA " + identifier(name.schema())));
        }
        renaming = new Renaming(survey.source(), table.oid(), table.name(), name)::apply;
    }

    /** Whether to make it. What is no object of its own, such as a grant on a built-in function, belongs to the database. */
    private boolean isNew(Definition whole) {
        return belongsToDatabase(whole)
                ? ownsDatabase
                : originals.of(whole).filter(this::isLacking).isPresent();
    }

    private boolean belongsToDatabase(Definition whole) {
        return originals
                .of(whole)
                .map(object -> object.type().equals("schema")
                        && object.name().equals("public")
                        && present.has(object)
                        && scope.coversSchema("public"))
                .orElse(true);
    }

    /** The entries that cannot come: those of excluded tables, policies for absent roles, and all that need them. */
    private Set<Integer> blocked(Dump dump, Set<Integer> known) {
        Set<Long> excluded = scope.excluded().stream().map(Relation::oid).collect(toSet());
        Set<Integer> blocked = new HashSet<>(known);
        for (Definition definition : dump.definitions().stream()
                .filter(entry -> !known.contains(entry.id()))
                .toList()) {
            Definition whole = dump.whole(definition);
            boolean wanted = originals
                    .of(whole)
                    .filter(this::isSelected)
                    .filter(this::isLacking)
                    .isPresent();
            Optional<Definition> lost = dump.needs(definition).stream()
                    .filter(need -> blocked.contains(need.id()))
                    .findFirst();
            if (whole.isRelation(excluded) && isNew(whole)) {
                blocked.add(definition.id());
            } else if (lost.isPresent() && isNew(whole)) {
                blocked.add(definition.id());
                // Some views are dumped as a stand-in that a rule later replaces.
                Definition subject =
                        definition.isKind("RULE") && definition.name().endsWith(" _RETURN") ? whole : definition;
                blocked.add(subject.id());
                if (wanted && definition.isKind("TABLE", "POLICY")) {
                    problems.add("The " + definition + " needs the " + lost.get()
                            + ", which is excluded. Use --exclude-data instead.");
                } else if (wanted && definition.catalog() != 0) {
                    notes.add("the " + subject + " was left behind, since it needs the " + dump.whole(lost.get()));
                }
            } else if (definition.isKind("POLICY")
                    && !survey.request().keepAccess()
                    && !roles.exist(roles.namedBy(definition))) {
                blocked.add(definition.id());
                if (wanted) {
                    notes.add("the " + definition + " was left behind, since the target lacks its roles");
                }
            }
        }
        return blocked.equals(known) ? blocked : blocked(dump, blocked);
    }

    private void requireRoles(Definition definition, Definition whole, boolean access) {
        if (access) {
            roles.require(roles.namedBy(definition));
            if (!isOptional(definition, whole)
                    && (definition.sql().contains(" OWNER TO ") || definition.isKind("DEFAULT ACL"))) {
                roles.requireAsOwner(definition.owner());
            }
            if (definition.isKind("ACL") && belongsToDatabase(whole)) {
                roles.require(roles.namedByBuiltIns());
            }
        }
    }

    private Step step(Definition definition, Definition whole, Handover handover, Set<String> tablespaces) {
        String sql = renaming.apply(definition.sql());
        Matcher tablespace = Definition.TABLESPACE.matcher(sql);
        if (tablespace.find() && !tablespace.group(1).equals("''") && !tablespaces.contains(tablespace.group(1))) {
            notes.add("the tablespace " + tablespace.group(1)
                    + " is not open to this role on the target, so its tables and indexes are in the default one");
            sql = tablespace.replaceFirst("SET LOCAL default_tablespace = '';");
        }
        Optional<Identities.Identity> object = originals
                .of(definition)
                .filter(found -> !belongsToDatabase(whole))
                .map(found -> found.named(renaming.apply(found.name())));
        if (survey.request().keepAccess()) {
            String schema = object.filter(found -> found.catalog() == Definition.RELATIONS)
                    .flatMap(found -> Names.parse(found.name()))
                    .map(TableName::schema)
                    .orElse(definition.schema().equals("-") ? "" : definition.schema());
            sql = handover.adapt(sql, definition, schema, object);
        }
        boolean optional = isOptional(definition, whole);
        boolean late = optional
                || definition.isKind(LATE)
                || definition.name().startsWith("POLICY ")
                // The rows need not meet a domain's check that is NOT VALID.
                || (whole.isKind("DOMAIN") && !definition.equals(whole));
        // What took another's place stays when the copy is abandoned.
        String undo = late || !definition.equals(whole)
                ? null
                : object.filter(found -> !dropped.contains(found.catalog() + found.name()))
                        .map(Identities.Identity::dropping)
                        .orElse(null);
        return new Step(
                whole.isKind("EVENT TRIGGER") ? Step.Phase.EVENT_TRIGGER : late ? Step.Phase.FINISH : Step.Phase.DEFINE,
                "the " + definition,
                Dump.SETTINGS + sql,
                optional ? "" : null,
                undo);
    }

    /** It may take a superuser to make these, and the data is whole without them. */
    private boolean isOptional(Definition definition, Definition whole) {
        return belongsToDatabase(whole)
                || whole.isKind("EVENT TRIGGER", "PUBLICATION")
                || (definition.isKind("COMMENT") && whole.isKind("EXTENSION"));
    }

    private void database() {
        for (DatabaseSettings.Statement statement : DatabaseSettings.lacking(survey.source(), survey.target())) {
            if (statement.grant() && !survey.request().keepAccess()) {
                continue;
            }
            if (ownsDatabase) {
                roles.require(statement.roles());
                steps.add(new Step(Step.Phase.SETTING, statement.subject(), statement.sql(), "", null));
            } else {
                notes.add(statement.subject() + " was left behind, since the target database is in use");
            }
        }
    }
}
