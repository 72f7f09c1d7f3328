package etlbench.copy;

import static java.util.Objects.requireNonNull;

import etlbench.failure.Failure;
import etlbench.postgres.Relation;
import etlbench.postgres.Table;
import etlbench.postgres.TableName;
import etlbench.postgres.Threads;
import etlbench.progress.Units;
import etlbench.schema.Roles;
import etlbench.sink.Claims;
import etlbench.sink.Ledger;
import etlbench.sink.Piece;
import etlbench.sink.Step;
import etlbench.sink.Steps;
import etlbench.verify.Comparison;
import etlbench.verify.Digests;
import etlbench.verify.LargeObjects;
import etlbench.verify.Selection;
import etlbench.verify.TablePair;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Decides what happens to each table, and runs every check that can refuse. It writes nothing. */
final class Planner {
    private final Survey survey;
    private final Guards guards;
    private final Ledger ledger;
    private final Digests digests;
    private final Splitter splitter;
    private final CopyRequest.Mode mode;
    private final Drift drift;
    private final Fit fit;
    private final Omissions omissions;
    private final Supplier<String> sourceIdentity;
    private final List<Ledger> ledgers = new ArrayList<>();
    private final boolean resumes;
    private final List<String> problems = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private final Map<TableName, Plan.Action> actions = new HashMap<>();
    private final Map<TableName, Long> bytesLeft = new HashMap<>();

    Planner(Survey survey, Guards guards, Ledger ledger, Digests digests, Splitter splitter) {
        this.survey = survey;
        this.guards = guards;
        this.ledger = ledger;
        this.digests = digests;
        this.splitter = splitter;
        this.mode = survey.request().mode();
        // Each of these only asks its questions, and all go in one round trip to each server.
        this.drift = new Drift(survey);
        this.fit = new Fit(survey);
        this.omissions = new Omissions(survey);
        this.sourceIdentity = survey.sourceIdentity();
        Threads.both(survey.source()::flush, () -> ledgers.addAll(Ledger.all(survey.target())));
        this.resumes = ledgers.stream().anyMatch(found -> found.schema().equals(ledger.schema()))
                && ledger.exists(survey.target());
    }

    Plan plan(int jobs) {
        Map<String, Claims.Claim> claimed = checkLedgers();
        problems.addAll(guards.problems());
        boolean readable = problems.isEmpty();
        problems.addAll(fit.differingComposites());
        List<Relation> remade = decideByDefinitions();
        List<TablePair> existing = pairsThat(action -> action == Plan.Action.FILL);
        Predicate<TablePair> filled =
                pair -> Optional.ofNullable(claimed.get(pair.targetName().sql()))
                        .filter(Claims.Claim::filled)
                        .isPresent();
        Map<String, List<Piece>> pieces = resumes ? ledger.pieces(survey.target()) : Map.of();
        existing.stream()
                .filter(filled)
                .forEach(pair -> decideResumed(
                        pair, requireNonNull(claimed.get(pair.targetName().sql())), pieces));
        decideByRows(existing.stream().filter(filled.negate()).toList());
        problems.addAll(new Dependants(survey)
                .foreignKeyProblems(
                        targetsThat(action -> action != Plan.Action.KEEP), targetsThat(Plan.Action::destroys)));

        LargeObjects largeObjects = readable ? largeObjects() : LargeObjects.NONE;
        List<Step> steps = resumes ? List.of() : steps(remade, largeObjects);
        if (resumes
                && new Steps(ledger).owed(survey.target(), Step.Phase.DEFINE).isEmpty()) {
            survey.pairs().stream()
                    .filter(pair -> pair.target().isEmpty())
                    .forEach(pair -> problems.add(pair.targetName()
                            + " has gone from the target since the copy stopped. Undo the copy with --abandon."));
        }
        Failure.refuseIfAny("Nothing was changed", problems.stream().distinct().toList());

        boolean rawText = Route.needsRawText(survey.source(), survey.target());
        List<Plan.Entry> entries = new ArrayList<>();
        Map<String, List<TableName>> leftToSql = new TreeMap<>();
        for (TablePair pair : survey.pairs()) {
            Plan.Action action = action(pair);
            long rows = action == Plan.Action.RESUME
                    ? requireNonNull(claimed.get(pair.targetName().sql())).rows()
                    : 0;
            long left = bytesLeft.getOrDefault(
                    pair.targetName(), action.loads() ? pair.source().bytes() : 0);
            Route route = Route.of(pair, rawText);
            entries.add(new Plan.Entry(pair, action, route.destination().format(), fit.needsProof(pair), rows, left));
            splitter.reader()
                    .obstacle(route)
                    .filter(reason -> left > 0)
                    .ifPresent(reason -> leftToSql
                            .computeIfAbsent(reason, key -> new ArrayList<>())
                            .add(pair.source().name()));
        }
        return new Plan(
                entries,
                resumes,
                jobs,
                sourceIdentity.get(),
                drift.fingerprints(),
                steps,
                largeObjects,
                viewsAreDue(),
                leftToSql,
                notes.stream().distinct().toList());
    }

    /** Nothing else is worth saying about tables that another copy is changing, or that a stopped one cannot finish. */
    private Map<String, Claims.Claim> checkLedgers() {
        Claims claims = new Claims(ledger);
        Failure.refuseIfAny(
                "Nothing was changed",
                claims.conflicts(
                        survey.target(),
                        ledgers,
                        survey.scope().tables().stream()
                                .map(table -> survey.scope().targetName(table).sql())
                                .toList()));
        if (!resumes) {
            return Map.of();
        }
        Map<String, Claims.Claim> claimed = claims.read(survey.target());
        List<String> changes = new ArrayList<>();
        String source = ledger.source(survey.target());
        if (!source.equals(sourceIdentity.get())) {
            changes.add("It was reading another source: " + source + ".");
        }
        drift.since(claimed, changes, notes);
        Failure.refuseIfAny("The copy that stopped cannot continue. Undo it with --abandon, and copy again", changes);
        return claimed;
    }

    /** Marks the tables that fit as FILL, for now. Returns the target's tables that must be made anew, each with its family. */
    private List<Relation> decideByDefinitions() {
        Set<Relation> remade = new LinkedHashSet<>();
        for (TablePair pair : survey.pairs()) {
            Relation copy = survey.targets().find(pair.targetName()).orElse(null);
            Optional<String> conditionFault = guards.conditionFault(pair);
            conditionFault.ifPresent(problems::add);
            // The guards have named those that cannot be read.
            boolean usable =
                    copy != null && copy.isTable() && copy.readable() && !copy.hidesRows() && conditionFault.isEmpty();
            List<String> faults = usable ? fit.faults(pair) : List.of();
            actions.put(pair.targetName(), usable && faults.isEmpty() ? Plan.Action.FILL : Plan.Action.CREATE);
            if (copy != null && !faults.isEmpty() && mode == CopyRequest.Mode.OVERWRITE && !resumes) {
                remade.add(new Dependants(survey).selectedRoot(copy));
            } else {
                faults.forEach(fault ->
                        problems.add(fault + (resumes ? "" : " Alter the table, or let --overwrite make it anew.")));
            }
        }
        remade.forEach(root -> survey.targets()
                .withDescendants(root)
                .forEach(member -> actions.replace(member.name(), Plan.Action.REPLACE_TABLE)));
        return List.copyOf(remade);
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
        Set<TableName> withRows = new HashSet<>();
        Set<TableName> withSourceRows = new HashSet<>();
        Threads.both(
                () -> withRows.addAll(survey.withTargetRows(pairs)),
                () -> withSourceRows.addAll(survey.withSourceRows(pairs)));
        List<Comparison> comparisons = new ArrayList<>();
        for (TablePair pair : pairs) {
            if (!withRows.contains(pair.targetName())) {
                actions.put(
                        pair.targetName(),
                        withSourceRows.contains(pair.targetName()) ? Plan.Action.FILL : Plan.Action.KEEP);
            } else if (mode == CopyRequest.Mode.OVERWRITE) {
                actions.put(pair.targetName(), Plan.Action.REPLACE_ROWS);
            } else {
                actions.put(pair.targetName(), Plan.Action.KEEP);
                comparisons.add(survey.comparison(pair, mode == CopyRequest.Mode.SYNC));
            }
        }
        for (Comparison differing : digests.differing(comparisons)) {
            TableName name = differing.pair().targetName();
            if (mode != CopyRequest.Mode.SYNC) {
                problems.add(
                        name
                                + " holds other rows on the target. --sync makes them equal to the source's, and --overwrite replaces them.");
            } else if (!survey.wantsAllPartitions(differing.pair())) {
                problems.add("--sync cannot tell which rows of " + name
                        + " belong to the partitions that are left out. Use --where instead.");
            }
            actions.put(name, mode == CopyRequest.Mode.SYNC ? Plan.Action.SYNC : Plan.Action.KEEP);
        }
    }

    private LargeObjects largeObjects() {
        Selection selection = survey.request().selection();
        if (!selection.isWholeDatabase()) {
            return LargeObjects.NONE;
        }
        LargeObjects objects = LargeObjects.compare(survey.source(), survey.target(), selection);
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

    private List<Step> steps(List<Relation> remade, LargeObjects largeObjects) {
        List<Step> steps = new ArrayList<>(fit.missingLabels());
        if (mode == CopyRequest.Mode.REFUSE) {
            steps.forEach(step -> problems.add(
                    "The target lacks " + step.subject() + ". Add it, or let --sync or --overwrite do so."));
        }
        Predicate<TableName> dropped = name -> false;
        if (Blueprint.isNeeded(survey, remade)) {
            Shortfall shortfall = new Shortfall(survey);
            Roles roles = new Roles(survey.source(), survey.target());
            steps.addAll(new Blueprint(survey, shortfall, roles, notes, problems).steps(remade));
            dropped = shortfall::isDropped;
            if (survey.request().keepAccess()) {
                LargeObjectCopy.requireRoles(survey.source(), largeObjects, roles);
            }
            problems.addAll(roles.problems());
        }
        notes.addAll(drift.fromTarget(dropped));
        notes.addAll(omissions.notes());
        return steps;
    }

    /** The tables may be equal and a materialized view still stale, which only a refresh can settle. */
    private boolean viewsAreDue() {
        return survey.materializedViews().stream()
                .anyMatch(view -> mode != CopyRequest.Mode.REFUSE || !view.populated());
    }

    private Plan.Action action(TablePair pair) {
        return requireNonNull(actions.get(pair.targetName()));
    }

    private List<TablePair> pairsThat(Predicate<Plan.Action> test) {
        return survey.pairs().stream().filter(pair -> test.test(action(pair))).toList();
    }

    private List<Table> targetsThat(Predicate<Plan.Action> test) {
        return pairsThat(test).stream().flatMap(pair -> pair.target().stream()).toList();
    }
}
