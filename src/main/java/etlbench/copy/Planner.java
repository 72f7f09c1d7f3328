package etlbench.copy;

import static java.util.Objects.requireNonNull;

import etlbench.failure.Failure;
import etlbench.postgres.Relation;
import etlbench.postgres.Sql;
import etlbench.postgres.Table;
import etlbench.postgres.TableName;
import etlbench.postgres.Threads;
import etlbench.progress.Units;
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
    private final Set<TableName> held = new HashSet<>();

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
        survey.scope().requireExclusionsMatch(survey.targets());
        Map<String, Claims.Claim> claimed = checkLedgers();
        Map<String, List<Piece>> pieces = resumes ? ledger.pieces(survey.target()) : Map.of();
        problems.addAll(guards.problems());
        boolean readable = problems.isEmpty();
        List<Relation> misfits = decideByDefinitions();
        decideByRows(claimed, pieces);
        problems.addAll(new FamilyChecks(survey).emptiedPartitions(pairsThat(Plan.Action::destroys)));
        TablesInUse inUse = new TablesInUse(survey, held);
        LargeObjects largeObjects = readable
                ? new LargeObjectPlanner(survey, notes, problems)
                        .plan(resumes ? LargeObjectCopy.madeSoFar(survey.target(), ledger) : Set.of())
                : LargeObjects.NONE;
        SchemaChanges changes = changes(misfits, inUse, largeObjects);
        changes.remade().forEach(table -> actions.replace(table, Plan.Action.REPLACE_TABLE));

        boolean rawText = Route.needsRawText(survey.source(), survey.target());
        List<Plan.Entry> entries = new ArrayList<>();
        Map<String, List<TableName>> leftToSql = new TreeMap<>();
        for (TablePair pair : survey.pairs()) {
            Route route = Route.of(pair, rawText);
            Plan.Entry entry = entry(route, placement(pair, changes.atomic(), inUse), claimed, pieces);
            entries.add(entry);
            splitter.reader()
                    .obstacle(route)
                    .filter(reason -> entry.bytesLeft() > 0)
                    .ifPresent(reason -> leftToSql
                            .computeIfAbsent(reason, key -> new ArrayList<>())
                            .add(pair.source().name()));
        }
        checkRoom(entries, largeObjects);
        problems.addAll(new Dependants(survey)
                .foreignKeyProblems(entries.stream()
                        .filter(entry -> entry.placement() == Plan.Placement.PIECEWISE)
                        .flatMap(entry -> entry.pair().target().stream())
                        .toList()));
        Failure.refuseIfAny("Nothing was changed", problems.stream().distinct().toList());

        EventTriggers eventTriggers = EventTriggers.of(survey.target());
        notes.addAll(eventTriggers.notes());
        return new Plan(
                entries,
                resumes,
                jobs,
                sourceIdentity.get(),
                drift.fingerprints(),
                changes,
                largeObjects,
                viewsAreDue(),
                eventTriggers,
                moreDisk(entries),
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
        Map<String, Claims.Claim> originals = new HashMap<>(claimed);
        originals.keySet().removeIf(claim -> TableCopies.isClaimOf(ledger, claim));
        drift.since(originals, changes, notes);
        Failure.refuseIfAny("The copy that stopped cannot continue. Undo it with --abandon, and copy again", changes);
        return claimed;
    }

    /** Marks the tables that can be read as FILL, for now. Returns those that must be made anew, each with its family. */
    private List<Relation> decideByDefinitions() {
        // A mirror gives every table and type the source's definition.
        if (!mode.mirrors()) {
            problems.addAll(fit.differingComposites());
        }
        boolean remakes = mode.overwrites()
                && survey.request().selection().where().isEmpty()
                && (!resumes || ledger.hasCopies(survey.target()));
        Set<Relation> misfits = new LinkedHashSet<>();
        for (TablePair pair : survey.pairs()) {
            Relation copy = survey.targets().find(pair.targetName()).orElse(null);
            Optional<String> conditionFault = pair.conditionFault(survey.source());
            conditionFault.ifPresent(problems::add);
            // The guards have named those that cannot be read.
            boolean usable =
                    copy != null && copy.isTable() && copy.readable() && !copy.hidesRows() && conditionFault.isEmpty();
            List<String> faults = usable && !mode.mirrors() ? fit.faults(pair) : List.of();
            actions.put(
                    pair.targetName(), usable && (faults.isEmpty() || remakes) ? Plan.Action.FILL : Plan.Action.CREATE);
            if (copy != null && !faults.isEmpty() && remakes) {
                misfits.add(new Dependants(survey).selectedRoot(copy));
            } else {
                faults.forEach(fault -> problems.add(fault + wayToFit()));
            }
        }
        return List.copyOf(misfits);
    }

    private String wayToFit() {
        return resumes
                ? ""
                : survey.request().selection().where().isPresent()
                        ? " Alter the table: making it anew would lose the rows outside --where."
                        : " Alter the table, or let --overwrite or --mirror make it anew.";
    }

    private void decideByRows(Map<String, Claims.Claim> claimed, Map<String, List<Piece>> pieces) {
        List<TablePair> others = new ArrayList<>();
        for (TablePair pair : pairsThat(action -> action == Plan.Action.FILL)) {
            Claims.Claim claim = claimed.get(pair.targetName().sql());
            if (claim == null || !claim.filled() || !decideResumed(pair, claim, pieces)) {
                others.add(pair);
            }
        }
        Set<TableName> withSourceRows = new HashSet<>();
        Threads.both(
                () -> held.addAll(survey.withTargetRows(others)),
                () -> withSourceRows.addAll(survey.withSourceRows(others)));
        List<Comparison> comparisons = new ArrayList<>();
        for (TablePair pair : others) {
            TableName name = pair.targetName();
            if (!held.contains(name)) {
                actions.put(name, withSourceRows.contains(name) ? Plan.Action.FILL : Plan.Action.KEEP);
            } else if (mode == CopyRequest.Mode.REFUSE) {
                actions.put(name, Plan.Action.KEEP);
                comparisons.add(survey.comparison(pair, false));
            } else {
                actions.put(name, mode.syncs() ? Plan.Action.SYNC : Plan.Action.REPLACE_ROWS);
                if (!mode.mirrors() && leavesPartitionsOut(pair)) {
                    problems.add("The target partitions " + name + " in another way, so bench cannot tell which of its"
                            + " rows belong to the partitions that are left out. Use --where instead.");
                }
            }
        }
        for (TableName name : Fill.tables(digests.differing(comparisons))) {
            problems.add(
                    name
                            + " holds other rows on the target. --sync makes them equal to the source's, and --overwrite replaces them.");
        }
    }

    private boolean leavesPartitionsOut(TablePair pair) {
        Selection selection = survey.request().selection();
        return !survey.wantsAllPartitions(pair)
                || pair.extraPartitions().stream()
                        .anyMatch(name -> selection.excludes(name) || selection.excludesData(name));
    }

    /** Returns false if others have written to the table, which from then on counts as one that holds the user's rows. */
    private boolean decideResumed(TablePair pair, Claims.Claim claim, Map<String, List<Piece>> pieces) {
        long foreign = new Claims(ledger).foreignRows(survey.target(), pair.copy());
        if (foreign > 0 && mode != CopyRequest.Mode.REFUSE) {
            return false;
        }
        if (foreign > 0) {
            problems.add(pair.targetName() + " has " + Units.count(foreign, "row")
                    + " that the copy did not put there. Pass --sync or --overwrite to replace them.");
        }
        // A crash empties an unlogged table, and keeps its ledger.
        boolean continues = splitter.remaining(Route.of(pair, false), pieces.getOrDefault(claim.table(), List.of()))
                        .isPresent()
                && (claim.rows() == 0 || !survey.withTargetRows(List.of(pair)).isEmpty());
        actions.put(pair.targetName(), continues ? Plan.Action.RESUME : Plan.Action.RESTART);
        return true;
    }

    /** The ledger of a copy that fills the target's own tables has the steps already. */
    private SchemaChanges changes(List<Relation> misfits, TablesInUse inUse, LargeObjects largeObjects) {
        if (!resumes || ledger.hasCopies(survey.target())) {
            notes.addAll(omissions.notes());
            boolean atomic = resumes || (mode.overwrites() && !held.isEmpty());
            return new SchemaPlanner(survey, notes, problems)
                    .plan(fit.missingLabels(), misfits, inUse.held(), atomic, largeObjects);
        }
        if (new Steps(ledger).owed(survey.target(), Step.Phase.DEFINE).isEmpty()) {
            survey.pairs().stream()
                    .filter(pair -> pair.target().isEmpty())
                    .forEach(pair -> problems.add(pair.targetName()
                            + " has gone from the target since the copy stopped. Undo the copy with --abandon."));
        }
        return SchemaChanges.NONE;
    }

    private Plan.Placement placement(TablePair pair, boolean atomic, TablesInUse inUse) {
        boolean replaces = mode != CopyRequest.Mode.REFUSE;
        // With a condition, the tables are shared with rows that are none of this copy's business.
        boolean shared = replaces && pair.condition().isPresent() && !held.isEmpty();
        Plan.Placement filling = atomic ? Plan.Placement.BESIDE : Plan.Placement.PIECEWISE;
        return switch (action(pair)) {
            case CREATE, REPLACE_TABLE, RESUME, RESTART -> filling;
            case SYNC -> Plan.Placement.IN_PLACE;
            case REPLACE_ROWS -> atomic && !shared ? filling : Plan.Placement.IN_PLACE;
            case FILL ->
                shared || (!atomic && (inUse.isTied(pair) || (replaces && inUse.mayBreakKey(pair))))
                        ? Plan.Placement.IN_PLACE
                        : filling;
            // Empty on both sides, unless the mode is REFUSE. It must still be so at the end.
            case KEEP ->
                !replaces || held.isEmpty()
                        ? Plan.Placement.NOWHERE
                        : atomic && mode.overwrites() && !shared ? filling : Plan.Placement.IN_PLACE;
        };
    }

    private Plan.Entry entry(
            Route route, Plan.Placement placement, Map<String, Claims.Claim> claimed, Map<String, List<Piece>> pieces) {
        TablePair pair = route.pair();
        String filled =
                (placement == Plan.Placement.BESIDE ? ledger.copyOf(pair.targetName()) : pair.targetName()).sql();
        Optional<List<Range>> left = Optional.ofNullable(pieces.get(filled))
                .filter(done -> placement.takesRanges() && action(pair) != Plan.Action.RESTART)
                .flatMap(done -> splitter.remaining(route, done));
        return new Plan.Entry(
                pair,
                action(pair),
                placement,
                route.destination().format(),
                fit.needsProof(pair),
                left.isPresent() ? requireNonNull(claimed.get(filled)).rows() : 0,
                left.map(ranges -> ranges.stream().mapToLong(Range::bytes).sum())
                        .orElse(placement.takesRanges() ? pair.source().bytes() : 0));
    }

    private void checkRoom(List<Plan.Entry> entries, LargeObjects largeObjects) {
        LockRoom room = new LockRoom();
        room.lock((long) largeObjects.changed().size() + largeObjects.extra().size());
        for (Plan.Entry entry : entries) {
            if (entry.placement() == Plan.Placement.BESIDE) {
                room.swap(entry.pair());
            } else if (entry.placement() == Plan.Placement.IN_PLACE) {
                room.lock(entry.pair().copy().heaps().size());
            }
        }
        room.problem(survey.target()).ifPresent(problems::add);
    }

    /** The size of the source's tables that replace others, with their indexes. */
    private long moreDisk(List<Plan.Entry> entries) {
        List<Long> heaps = entries.stream()
                .filter(entry -> entry.action().destroys() && entry.action() != Plan.Action.SYNC)
                .flatMap(entry -> entry.pair().source().heaps().stream())
                .map(Table.Heap::oid)
                .toList();
        return heaps.isEmpty()
                ? 0
                : survey.source()
                        .number("SELECT sum(pg_total_relation_size(t)) FROM unnest(" + Sql.oids(heaps) + ") t");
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
}
