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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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

    /** @param remade target tables whose definitions no longer fit */
    List<Step> steps(List<Relation> remade) {
        if (!remade.isEmpty()) {
            shortfall
                    .drop(remade, problems)
                    .forEach(object -> steps.add(new Step(Step.Phase.DEFINE, "room for " + object, object.dropping())));
        }
        if (!shortfall.isEmpty()) {
            dump().ifPresent(this::define);
        }
        if (scope.selection().isWholeDatabase()) {
            setUpDatabase();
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

    private void define(Dump dump) {
        Translation translation = new Translation(survey, shortfall, roles, renaming(), notes);
        List<Definition> chosen = choose(dump);
        Set<Definition> made = chosen.stream().map(dump::whole).collect(toSet());
        Set<Integer> skipped = new HashSet<>();
        Map<Integer, Step> postponed = new LinkedHashMap<>();
        for (Definition definition : chosen) {
            List<Definition> outside = dump.needs(definition).stream()
                    .map(dump::whole)
                    .filter(need -> !made.contains(need))
                    .toList();
            // A partition that joins an existing table is attached after its indexes are made, and that attaches them.
            boolean joinsExisting = definition.isKind("TABLE ATTACH", "INDEX ATTACH") && !outside.isEmpty();
            // pg_dump may switch a partition's copy of a trigger on or off before it creates the original.
            boolean switchesTrigger =
                    definition.isKind("TRIGGER") && !definition.sql().startsWith("CREATE");
            if (definition.needs().stream().anyMatch(skipped::contains)
                    || (joinsExisting && definition.isKind("INDEX ATTACH"))) {
                skipped.add(definition.id());
            } else if (definition.isKind("FK CONSTRAINT")
                    && outside.stream()
                            .anyMatch(need -> need.catalog() == Definition.RELATIONS && shortfall.isLacking(need))) {
                skipped.add(definition.id());
                notes.add("the " + definition + " was left behind, since the table that it refers to is not copied");
            } else if (joinsExisting
                    || switchesTrigger
                    || definition.needs().stream().anyMatch(postponed::containsKey)) {
                postponed.put(definition.id(), translation.step(definition, dump.whole(definition)));
            } else {
                steps.add(translation.step(definition, dump.whole(definition)));
            }
        }
        steps.addAll(postponed.values());
    }

    /** What is selected and lacking, with all that it needs. */
    private List<Definition> choose(Dump dump) {
        Exclusions exclusions = new Exclusions(survey, shortfall, dump, roles, notes, problems);
        Predicate<Definition> wanted =
                definition -> dump.whole(definition).equals(definition) && shortfall.isSelected(definition);
        List<Definition> chosen = dump.select(
                wanted, definition -> exclusions.allows(definition) && shortfall.isLacking(dump.whole(definition)));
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

    private void setUpDatabase() {
        for (DatabaseSettings.Statement statement : DatabaseSettings.lacking(survey.source(), survey.target())) {
            if (statement.grant() && !survey.request().keepAccess()) {
                continue;
            }
            if (shortfall.takesDatabaseSettings()) {
                roles.require(statement.roles());
                steps.add(new Step(Step.Phase.SETTING, statement.subject(), statement.sql(), "", null));
            } else {
                notes.add(statement.subject() + " was left behind, since the target database is in use");
            }
        }
    }
}
