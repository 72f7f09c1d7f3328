package etlbench.copy;

import static etlbench.postgres.Sql.identifier;
import static java.util.stream.Collectors.toSet;

import etlbench.failure.Failure;
import etlbench.postgres.DatabaseFailure;
import etlbench.postgres.Relation;
import etlbench.postgres.TableName;
import etlbench.schema.DatabaseSettings;
import etlbench.schema.Definition;
import etlbench.schema.Dump;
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

/** The steps that make what the target lacks, in order. */
final class Blueprint {
    private final Survey survey;
    private final Scope scope;
    private final Shortfall shortfall;
    private final Roles roles;
    private final List<Step> steps = new ArrayList<>();
    private final List<String> notes;
    private final List<String> problems;

    Blueprint(Survey survey, Shortfall shortfall, Roles roles, List<String> notes, List<String> problems) {
        this.survey = survey;
        this.scope = survey.scope();
        this.shortfall = shortfall;
        this.roles = roles;
        this.notes = notes;
        this.problems = problems;
    }

    /** Tables that exist need no pg_dump, and nor does the rest of the catalog need reading. */
    static boolean isNeeded(Survey survey, List<Relation> remade) {
        return survey.request().selection().hasSchemas()
                || !remade.isEmpty()
                || survey.scope().tables().stream()
                        .anyMatch(table -> survey.targets()
                                .find(survey.scope().targetName(table))
                                .isEmpty());
    }

    /** @param atomic whether they all run in one transaction, with the rows arriving after the phase DEFINE */
    List<Step> definitions(boolean atomic) {
        if (!shortfall.isEmpty()) {
            dump().ifPresent(dump -> define(dump, atomic));
        }
        return steps;
    }

    private Optional<Dump> dump() {
        try {
            return Optional.of(Dump.of(
                    survey.source(), survey.request().keepAccess(), List.of("--snapshot=" + survey.snapshot())));
        } catch (DatabaseFailure e) {
            throw e;
        } catch (Failure e) {
            // If the source was lost meanwhile, this says so, and the copy is tried again.
            survey.source().execute("SELECT");
            problems.add(e.getMessage());
            return Optional.empty();
        }
    }

    private void define(Dump dump, boolean atomic) {
        Translation translation = new Translation(survey, shortfall, roles, renaming(), notes);
        Phases phases = new Phases(dump, shortfall, atomic);
        NewForeignKeys keys = new NewForeignKeys(survey, dump, shortfall);
        Set<Integer> uncertain = new HashSet<>();
        Set<Integer> waiting = new HashSet<>();
        List<Step> postponed = new ArrayList<>();
        for (Definition definition : withoutDanglingKeys(dump, choose(dump))) {
            Definition whole = dump.whole(definition);
            Step step = translation.step(
                    definition, whole, phases.of(definition, translation.isOptional(definition, whole)));
            Optional<String> fallback = atomic && definition.isKind("FK CONSTRAINT")
                    ? keys.fallback(definition, step.sql())
                    : definition.needs().stream()
                            .filter(uncertain::contains)
                            .findAny()
                            .map(key -> "");
            if (fallback.isPresent()) {
                uncertain.add(definition.id());
                step = new Step(step.phase(), step.subject(), step.sql(), fallback.get(), null);
            }
            // A partition that joins an existing table is attached after its indexes are made, and that attaches them.
            boolean joinsExisting = definition.isKind("TABLE ATTACH", "INDEX ATTACH")
                    && shortfall.isLacking(whole)
                    && shortfall.hasExistingParent(whole);
            // pg_dump may switch a partition's copy of a trigger on or off before it creates the original.
            boolean switchesTrigger =
                    definition.isKind("TRIGGER") && !definition.sql().startsWith("CREATE");
            // In one transaction, the phases already put the attachment late.
            if ((joinsExisting && !atomic)
                    || switchesTrigger
                    || definition.needs().stream().anyMatch(waiting::contains)) {
                waiting.add(definition.id());
            }
            if (!joinsExisting || !definition.isKind("INDEX ATTACH")) {
                (waiting.contains(definition.id()) ? postponed : steps).add(step);
            }
        }
        steps.addAll(postponed);
    }

    /** Leaves out the foreign keys into tables that the target will not have, with their comments. */
    private List<Definition> withoutDanglingKeys(Dump dump, List<Definition> chosen) {
        Set<Definition> made = chosen.stream().map(dump::whole).collect(toSet());
        Set<Definition> dangling = new HashSet<>();
        for (Definition key : chosen) {
            if (key.isKind("FK CONSTRAINT")
                    && dump.needs(key).stream()
                            .map(dump::whole)
                            .anyMatch(need -> need.catalog() == Definition.RELATIONS
                                    && !made.contains(need)
                                    && shortfall.isLacking(need))) {
                dangling.add(key);
                notes.add("the " + key + " was left behind, since the table that it refers to is not copied");
            }
        }
        return chosen.stream()
                .filter(definition -> !dump.isWithin(definition, dangling::contains))
                .toList();
    }

    /** What is selected and lacking, with all that it needs. */
    private List<Definition> choose(Dump dump) {
        Exclusions exclusions = new Exclusions(survey, shortfall, dump, roles, notes, problems);
        Predicate<Definition> wanted =
                definition -> dump.whole(definition).equals(definition) && shortfall.isSelected(definition);
        Set<Definition> needed = dump.definitions().stream()
                .filter(shortfall::bringsItsNeeds)
                .flatMap(definition -> dump.needs(definition).stream())
                .collect(toSet());
        List<Definition> chosen = dump.select(
                wanted.or(needed::contains), exclusions::allows, definition -> shortfall.isOwed(dump, definition));
        Set<String> extensions = Set.copyOf(survey.target().texts("SELECT name FROM pg_available_extensions"));
        for (Definition definition : chosen) {
            if (definition.isKind("EXTENSION") && !extensions.contains(definition.name())) {
                problems.add(
                        "The target server does not have the extension " + definition.name() + ". Install it there.");
            } else if (definition.isKind("TABLE") && !shortfall.isSelected(definition)) {
                notes.add("the " + definition
                        + " was created without its rows, since the selection needs its definition");
            }
        }
        dump.definitions().stream()
                .filter(definition ->
                        !survey.request().mode().mirrors() || !definition.name().equals("SCHEMA public"))
                .filter(definition ->
                        definition.isKind("ACL") && wanted.test(definition) && !shortfall.isLacking(definition))
                .forEach(definition ->
                        notes.add("the " + definition + " were left behind, since the target database is in use"));
        return chosen;
    }

    private UnaryOperator<String> renaming() {
        if (scope.selection().into().isEmpty()) {
            return sql -> sql;
        }
        Relation table = scope.tables().get(0);
        TableName name = scope.targetName(table);
        if (scope.tables().size() > 1 || !table.parents().isEmpty()) {
            problems.add("--into cannot create " + name + ", since " + table.name()
                    + " has partitions, heirs or a parent. Create it first.");
        } else if (!name.schema().equals(table.name().schema()) && !shortfall.targetHasSchema(name.schema())) {
            String schema = identifier(name.schema());
            steps.add(new Step(
                    Step.Phase.DEFINE,
                    "the schema " + name.schema(),
                    "CREATE SCHEMA " + schema,
                    null,
                    "DROP SCHEMA " + schema));
        }
        return new Renaming(survey.source(), table.oid(), table.name(), name)::apply;
    }

    /** The database's own settings, grants and owner. */
    List<Step> settings() {
        List<Step> settings = new ArrayList<>();
        for (DatabaseSettings.Statement statement : DatabaseSettings.lacking(survey.source(), survey.target())) {
            if (statement.grant() && !survey.request().keepAccess()) {
                continue;
            }
            if (shortfall.takesDatabaseSettings()) {
                roles.require(statement.roles());
                settings.add(new Step(Step.Phase.SETTING, statement.subject(), statement.sql(), "", null));
            } else {
                notes.add(statement.subject() + " was left behind, since the target database is in use");
            }
        }
        return settings;
    }
}
