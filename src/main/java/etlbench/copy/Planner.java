package etlbench.copy;

import static java.util.Objects.requireNonNull;

import etlbench.failure.Failure;
import etlbench.postgres.Names;
import etlbench.postgres.Session;
import etlbench.postgres.Table;
import etlbench.postgres.TableName;
import etlbench.progress.Units;
import etlbench.sink.Claims;
import etlbench.sink.Ledger;
import etlbench.sink.Piece;
import etlbench.sink.Step;
import etlbench.sink.Steps;
import etlbench.verify.Comparison;
import etlbench.verify.Digests;
import etlbench.verify.LargeObjects;
import etlbench.verify.TablePair;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Decides what happens to each table, and runs every check that can refuse. It writes nothing. */
final class Planner {
    private final Survey survey;
    private final Ledger ledger;
    private final Digests digests;
    private final Splitter splitter;
    private final CopyRequest.Mode mode;
    private final List<String> problems = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private final Map<TableName, Plan.Action> actions = new HashMap<>();
    private final Map<TableName, Long> bytesLeft = new HashMap<>();

    Planner(Survey survey, Ledger ledger, Digests digests, Splitter splitter) {
        this.survey = survey;
        this.ledger = ledger;
        this.digests = digests;
        this.splitter = splitter;
        this.mode = survey.request().mode();
    }

    Plan plan(int jobs) {
        Session target = survey.target();
        boolean resumes = ledger.exists(target);
        Claims claims = new Claims(ledger);
        Map<String, Claims.Claim> claimed = resumes ? claims.read(target) : Map.of();
        // Nothing else is worth saying about tables that another copy is changing.
        Failure.refuseIfAny(
                "Nothing was changed",
                claims.conflicts(
                        target,
                        survey.scope().tables().stream()
                                .map(survey.scope()::targetName)
                                .toList()));
        if (resumes) {
            refuseIfChanged(claimed);
        }
        problems.addAll(new Guards(survey).problems());
        boolean readable = problems.isEmpty();

        List<TablePair> existing = new ArrayList<>();
        for (TablePair pair : survey.pairs()) {
            actions.put(pair.targetName(), Plan.Action.CREATE);
            if (pair.target().isPresent() && isUsable(pair) && fits(pair, resumes)) {
                existing.add(pair);
            }
        }
        Predicate<TablePair> filled =
                pair -> Optional.ofNullable(claimed.get(pair.targetName().sql()))
                        .filter(Claims.Claim::filled)
                        .isPresent();
        Map<String, List<Piece>> pieces = resumes ? ledger.pieces(target) : Map.of();
        existing.stream()
                .filter(filled)
                .forEach(pair -> decideResumed(
                        pair, requireNonNull(claimed.get(pair.targetName().sql())), pieces));
        decideByRows(existing.stream().filter(filled.negate()).toList());

        problems.addAll(new Dependants(survey)
                .foreignKeyProblems(
                        targetsThat(action -> action != Plan.Action.KEEP), targetsThat(Plan.Action::destroys)));
        LargeObjects largeObjects = readable ? largeObjects(resumes) : LargeObjects.NONE;
        List<Step> steps = resumes ? List.of() : steps(largeObjects);
        if (resumes && new Steps(ledger).owed(target, Step.Phase.DEFINE).isEmpty()) {
            survey.pairs().stream()
                    .filter(pair -> pair.target().isEmpty())
                    .forEach(pair -> problems.add(pair.targetName()
                            + " has gone from the target since the copy stopped. Undo the copy with --abandon."));
        }
        Failure.refuseIfAny("Nothing was changed", problems);

        boolean rawText = Route.needsRawText(survey.source(), target);
        List<Plan.Entry> entries = new ArrayList<>();
        for (TablePair pair : survey.pairs()) {
            Plan.Action action = requireNonNull(actions.get(pair.targetName()));
            long rows = action == Plan.Action.RESUME
                    ? requireNonNull(claimed.get(pair.targetName().sql())).rows()
                    : 0;
            entries.add(new Plan.Entry(
                    pair,
                    action,
                    Route.of(pair, rawText).destination().format(),
                    rows,
                    bytesLeft.getOrDefault(
                            pair.targetName(), action.loads() ? pair.source().bytes() : 0)));
        }
        return new Plan(
                entries,
                resumes,
                jobs,
                steps,
                largeObjects,
                notes.stream().distinct().toList());
    }

    /** The steps in the ledger were made for the tables as they were. */
    private void refuseIfChanged(Map<String, Claims.Claim> claimed) {
        List<String> changes = new ArrayList<>();
        String source = ledger.source(survey.target());
        if (!source.equals(survey.sourceIdentity())) {
            changes.add("It was reading another source: " + source + ".");
        }
        Set<String> gone = new TreeSet<>(claimed.keySet());
        survey.definitions().forEach((table, definition) -> {
            Claims.Claim claim = claimed.get(table.sql());
            gone.remove(table.sql());
            if (claim == null || !claim.definition().equals(definition)) {
                changes.add(
                        claim == null
                                ? table + " is new on the source."
                                : "The definition of " + table + " has changed on the source.");
            }
        });
        gone.forEach(table -> changes.add(Names.parse(table).orElseThrow() + " has gone from the source."));
        Failure.refuseIfAny("The copy that stopped cannot continue. Undo it with --abandon, and copy again", changes);
    }

    /** The guards have named those that are not. */
    private boolean isUsable(TablePair pair) {
        return survey.targets()
                        .find(pair.targetName())
                        .filter(table -> table.readable() && !table.hidesRows())
                        .isPresent()
                && pair.conditionFault(survey.source()).isEmpty();
    }

    private boolean fits(TablePair pair, boolean resumes) {
        boolean replaceable = mode == CopyRequest.Mode.OVERWRITE && !resumes;
        List<String> faults = Fit.faults(pair, survey.source(), survey.hash());
        if (!faults.isEmpty() && replaceable) {
            actions.put(pair.targetName(), Plan.Action.REPLACE_TABLE);
        } else {
            faults.forEach(fault ->
                    problems.add(fault + (resumes ? "" : " Alter the table, or let --overwrite make it anew.")));
        }
        return faults.isEmpty();
    }

    private void decideResumed(TablePair pair, Claims.Claim claim, Map<String, List<Piece>> pieces) {
        long rows = survey.target().number("SELECT count(*) FROM " + pair.copy().from());
        if (rows > claim.rows() && mode == CopyRequest.Mode.REFUSE) {
            problems.add(pair.targetName() + " has " + Units.count(rows - claim.rows(), "row")
                    + " that the copy did not put there. Pass --sync or --overwrite to replace them.");
        }
        Optional<List<Range>> ranges =
                splitter.remaining(Route.of(pair, false), pieces.getOrDefault(claim.table(), List.of()));
        // A crash empties an unlogged table, and keeps its ledger.
        boolean continues = ranges.isPresent() && rows >= claim.rows();
        actions.put(pair.targetName(), continues ? Plan.Action.RESUME : Plan.Action.RESTART);
        if (continues) {
            bytesLeft.put(
                    pair.targetName(),
                    ranges.get().stream().mapToLong(Range::bytes).sum());
        }
    }

    private void decideByRows(List<TablePair> pairs) {
        Set<TableName> withRows = survey.withTargetRows(pairs);
        List<Comparison> comparisons = new ArrayList<>();
        for (TablePair pair : pairs) {
            if (!withRows.contains(pair.targetName())) {
                actions.put(pair.targetName(), Plan.Action.FILL);
            } else if (mode == CopyRequest.Mode.OVERWRITE) {
                actions.put(pair.targetName(), Plan.Action.REPLACE_ROWS);
            } else {
                actions.put(pair.targetName(), Plan.Action.KEEP);
                comparisons.add(survey.comparison(pair, mode == CopyRequest.Mode.SYNC));
            }
        }
        for (Comparison differing : digests.differing(comparisons)) {
            TableName name = differing.pair().targetName();
            if (mode == CopyRequest.Mode.SYNC) {
                actions.put(name, Plan.Action.SYNC);
            } else {
                problems.add(
                        name
                                + " holds other rows on the target. --sync makes them equal to the source's, and --overwrite replaces them.");
            }
        }
        // Two empty tables are equal.
        List<TablePair> toFill = pairs.stream()
                .filter(pair -> actions.get(pair.targetName()) == Plan.Action.FILL)
                .toList();
        Set<TableName> withSourceRows = survey.withSourceRows(toFill);
        toFill.stream()
                .map(TablePair::targetName)
                .filter(name -> !withSourceRows.contains(name))
                .forEach(name -> actions.put(name, Plan.Action.KEEP));
    }

    private LargeObjects largeObjects(boolean resumes) {
        if (!survey.request().selection().isWholeDatabase()) {
            return LargeObjects.NONE;
        }
        LargeObjects objects = LargeObjects.compare(survey.source(), survey.target());
        Set<Long> ours = resumes ? LargeObjectCopy.madeSoFar(survey.target(), ledger) : Set.of();
        long others = Stream.concat(objects.changed().stream(), objects.extra().stream())
                .filter(oid -> !ours.contains(oid))
                .count();
        if (others > 0 && mode == CopyRequest.Mode.REFUSE) {
            problems.add("The target holds " + Units.count(others, "large object")
                    + " that the source does not. --sync or --overwrite replaces them.");
        }
        return objects;
    }

    private List<Step> steps(LargeObjects largeObjects) {
        List<Step> steps = new ArrayList<>(Fit.missingLabels(survey.pairs(), survey.source(), survey.target()));
        if (mode == CopyRequest.Mode.REFUSE) {
            steps.forEach(step -> problems.add(
                    "The target lacks " + step.subject() + ". Add it, or let --sync or --overwrite do so."));
        }
        List<Table> replaced = targetsThat(action -> action == Plan.Action.REPLACE_TABLE);
        if (Blueprint.isNeeded(survey, replaced)) {
            Blueprint blueprint = new Blueprint(survey, notes, problems);
            steps.addAll(blueprint.steps(replaced));
            if (survey.request().keepAccess()) {
                LargeObjectCopy.requireRoles(survey.source(), largeObjects, blueprint.roles());
            }
            problems.addAll(blueprint.roles().problems());
        }
        return steps;
    }

    private List<Table> targetsThat(Predicate<Plan.Action> test) {
        return survey.pairs().stream()
                .filter(pair -> test.test(requireNonNull(actions.get(pair.targetName()))))
                .flatMap(pair -> pair.target().stream())
                .toList();
    }
}
