package etlbench.copy;

import static java.util.stream.Collectors.toSet;

import etlbench.postgres.Crew;
import etlbench.postgres.DatabaseFailure;
import etlbench.postgres.Table;
import etlbench.postgres.TableName;
import etlbench.progress.Progress;
import etlbench.sink.Claims;
import etlbench.sink.Ledger;
import etlbench.sink.Step;
import etlbench.sink.Steps;
import etlbench.swap.Swap;
import etlbench.verify.Comparison;
import etlbench.verify.Digests;
import etlbench.verify.LargeObjects;
import etlbench.verify.TablePair;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Fills the tables that hold only the copy's own rows: load, repair, keys, statistics, proof. Each stage starts from what
 * the ledger and the catalog say.
 */
final class Fill {
    private final Plan plan;
    private final Survey survey;
    private final Loader loader;
    private final Crew crew;
    private final Ledger ledger;
    private final Digests digests;
    private final Progress progress;
    private final Map<Plan.Action, List<TablePair>> pairs = new EnumMap<>(Plan.Action.class);
    private List<Comparison> unproven = List.of();

    Fill(Plan plan, Survey survey, Loader loader, Digests digests, Progress progress) {
        this.plan = plan;
        this.survey = survey;
        this.loader = loader;
        this.crew = loader.crew();
        this.ledger = loader.ledger();
        this.digests = digests;
        this.progress = progress;
    }

    /**
     * Does all that needs the source. Returns the large objects that are left to the final transaction.
     *
     * @param tables largest first
     */
    LargeObjects load(Map<TablePair, Plan.Action> tables) {
        tables.forEach((pair, action) ->
                pairs.computeIfAbsent(action, key -> new ArrayList<>()).add(pair));
        List<TablePair> empty = pairs(Plan.Action.CREATE, Plan.Action.FILL);
        RowGuards.requireEmpty(survey, empty);
        new Claims(ledger)
                .startFilling(
                        crew.target(), empty.stream().map(TablePair::targetName).toList());
        // Keys among copies must come back valid.
        List<Long> complete = plan.changes().atomic()
                ? tables.keySet().stream()
                        .flatMap(pair -> pair.copy().heaps().stream())
                        .map(Table.Heap::oid)
                        .toList()
                : survey.completeHeaps();
        Set<TableName> created =
                pairs(Plan.Action.CREATE).stream().map(TablePair::targetName).collect(toSet());
        loader.load(List.copyOf(tables.keySet()), pairs(Plan.Action.RESTART), created, complete, plan.resumes());
        LargeObjects left =
                new LargeObjectCopy(survey, ledger.schema(), loader.gauge()).add(plan.largeObjects(), ledger);

        // Pieces from two snapshots can lose one row and double another, which must be repaired before any key is
        // built.
        List<Comparison> suspect = digests.differing(comparisons(pairs(Plan.Action.RESUME)));
        new Repair(loader, digests, progress).run(suspect, complete);
        RowGuards.requireEqual(tables(digests.differing(suspect)));

        Set<TableName> doubtful = plan.tables().stream()
                .filter(Plan.Entry::needsProof)
                .map(entry -> entry.pair().source().name())
                .collect(toSet());
        unproven = comparisons(fresh().stream()
                .filter(pair -> survey.request().verify()
                        || plan.resumes()
                        || doubtful.contains(pair.source().name()))
                .toList());
        digests.readSource(unproven);
        return left;
    }

    /** Builds the keys and proves the rows. Returns how many tables were not compared. */
    int complete(Placements placements) {
        Steps steps = new Steps(ledger);
        steps.restore(crew, restorable(placements), progress);
        if (plan.changes().atomic()) {
            restoreChecksOfCopies(steps);
        }
        List<TablePair> all = pairs(Plan.Action.values());
        Finish.analyze(crew, all.stream().map(TablePair::targetName).toList(), progress);
        RowGuards.requireEqual(tables(digests.differing(unproven)));
        return fresh().size() - unproven.size();
    }

    /** It must be now, while their steps still name the copies. But a check that reads another table sees its old rows. */
    private void restoreChecksOfCopies(Steps steps) {
        try {
            steps.runAll(crew.target(), Step.Phase.ENABLE);
        } catch (DatabaseFailure e) {
            throw e.is("23514") ? new Swap.Unfaithful("a check that may read other tables fails on a copy", e) : e;
        }
    }

    /** What may rest on rows that change in place has to wait for them, and so for the final transaction. */
    private Set<Step.Phase> restorable(Placements placements) {
        List<TablePair> inPlace = placements.of(Plan.Placement.IN_PLACE);
        if (plan.changes().atomic() || inPlace.isEmpty()) {
            return EnumSet.range(Step.Phase.INDEX, Step.Phase.VALIDATE);
        }
        Map<String, Claims.Claim> claims = new Claims(ledger).read(crew.target());
        boolean lacksIndexes = inPlace.stream()
                .map(pair -> claims.get(pair.targetName().sql()))
                .anyMatch(claim -> claim != null && claim.filled());
        return lacksIndexes ? Set.of() : EnumSet.range(Step.Phase.INDEX, Step.Phase.ATTACH);
    }

    private List<TablePair> fresh() {
        return pairs(Plan.Action.CREATE, Plan.Action.FILL, Plan.Action.RESTART);
    }

    private List<TablePair> pairs(Plan.Action... actions) {
        return Stream.of(actions)
                .flatMap(action -> pairs.getOrDefault(action, List.of()).stream())
                .sorted(Comparator.comparingLong(pair -> -pair.source().bytes()))
                .toList();
    }

    private List<Comparison> comparisons(List<TablePair> some) {
        return some.stream().map(pair -> survey.comparison(pair, false)).toList();
    }

    static List<TableName> tables(List<Comparison> comparisons) {
        return comparisons.stream()
                .map(comparison -> comparison.pair().targetName())
                .toList();
    }
}
