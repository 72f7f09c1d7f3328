package etlbench.copy;

import static java.util.Objects.requireNonNull;

import etlbench.failure.Failure;
import etlbench.postgres.Crew;
import etlbench.postgres.DatabaseFailure;
import etlbench.postgres.LockWaits;
import etlbench.postgres.Names;
import etlbench.postgres.Session;
import etlbench.postgres.TableName;
import etlbench.progress.Progress;
import etlbench.sink.Claims;
import etlbench.sink.Ledger;
import etlbench.sink.Piece;
import etlbench.sink.Step;
import etlbench.sink.Steps;
import etlbench.swap.OlderSnapshots;
import etlbench.sync.TableChange;
import etlbench.verify.Comparison;
import etlbench.verify.DefinitionComparison;
import etlbench.verify.Digests;
import etlbench.verify.LargeObjects;
import etlbench.verify.TablePair;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Carries a plan out. Tables that hold nothing of the user's are filled first, piece by piece; the next attempt can take
 * over from the ledger at any point. Then one transaction changes everything else, and ends the job.
 */
final class Stages {
    /** What a failure leaves behind. */
    enum State {
        UNCHANGED,
        /** New enum labels stay, or the final transaction may have committed. */
        CHANGED,
        UNFINISHED
    }

    private final Plan plan;
    private final Ledger ledger;
    private final Crew crew;
    private final Session target;
    private final Loader loader;
    private final Digests digests;
    private final Progress progress;
    private Survey survey;
    private State state;

    Stages(Plan plan, Survey survey, Loader loader, Digests digests, Progress progress) {
        this.plan = plan;
        this.survey = survey;
        this.ledger = loader.ledger();
        this.crew = loader.crew();
        this.target = crew.target();
        this.loader = loader;
        this.digests = digests;
        this.progress = progress;
        this.state = State.UNCHANGED;
    }

    Plan plan() {
        return plan;
    }

    State state() {
        return state;
    }

    /** @param swaps false after a swap that did not work out */
    Summary run(boolean swaps) {
        CopyRequest request = survey.request();
        // The source's side is read now, while its session is there.
        Optional<DefinitionComparison> definitions = request.verify() || request.mode() != CopyRequest.Mode.REFUSE
                ? Optional.of(survey.definitions().get())
                : Optional.empty();
        if (plan.tables().stream().anyMatch(entry -> entry.placement().takesRanges())) {
            loader.carrier().check();
        }
        state = plan.resumes() ? State.UNFINISHED : state;
        plan.eventTriggers().silence(crew);
        addLabels();
        Placements placements;
        Map<TablePair, Plan.Action> loads;
        if (plan.changes().atomic()) {
            placements = Placements.rehearse(plan, survey, ledger, swaps);
            loads = prepareCopies(placements);
        } else {
            define();
            placements = Placements.of(plan, survey);
            loads = new LinkedHashMap<>();
            Map<TableName, Plan.Entry> entries = plan.byTable();
            placements
                    .of(Plan.Placement.PIECEWISE)
                    .forEach(pair -> loads.put(
                            pair,
                            Optional.ofNullable(entries.get(pair.targetName()))
                                    .map(Plan.Entry::action)
                                    .orElse(Plan.Action.CREATE)));
        }
        boolean hasLedger = state == State.UNFINISHED;

        Fill fill = new Fill(plan, survey, loader, digests, progress);
        LargeObjects largeObjects = hasLedger ? fill.load(loads) : plan.largeObjects();
        Optional<OlderSnapshots> readers =
                placements.swap().copies().isEmpty() || request.mode() == CopyRequest.Mode.REFUSE
                        ? Optional.empty()
                        : Optional.of(new OlderSnapshots(target));
        List<TablePair> all = Stream.of(Plan.Placement.values())
                .flatMap(placement -> placements.of(placement).stream())
                .toList();
        if (!plan.eventTriggers().firing().isEmpty()) {
            digests.readSource(comparisons(all));
        }
        Finish finish = new Finish(survey);
        boolean inPlace = !placements.of(Plan.Placement.IN_PLACE).isEmpty();
        if (hasLedger && !inPlace && largeObjects.areEqual() && !new DeferredDdl(plan, survey).exists()) {
            crew.leaveSource();
        }
        int unverified = hasLedger ? fill.complete(placements) : 0;
        readers.ifPresent(older -> older.await(progress));

        FinalTransaction.Outcome outcome = new FinalTransaction(
                        plan, placements, crew, ledger, hasLedger, loader.gauge(), progress)
                .commit(survey, finish, largeObjects);
        state = State.CHANGED;
        analyze(outcome, placements);
        boolean changed =
                hasLedger || plan.changesMoreThanRows() || !outcome.changes().isEmpty();
        if (changed || outcome.sequencesAdvanced() > 0) {
            requireUntouchedByEventTriggers(all);
        }
        List<String> differences = definitions.stream()
                .flatMap(comparison -> comparison.report(target).stream())
                .toList();
        Gauge gauge = loader.gauge();
        return new Summary(
                all.size(),
                changed,
                gauge.rows(),
                gauge.decodedRows(),
                plan.leftToSql(),
                gauge.bytes(),
                outcome.sequencesAdvanced(),
                all.size() - unverified,
                outcome.notes(),
                differences);
    }

    /** No row can use a label until it has been committed. */
    private void addLabels() {
        if (!plan.changes().labels().isEmpty()) {
            LockWaits.attempt(target, () -> Steps.perform(target, plan.changes().labels()));
            state = state == State.UNCHANGED ? State.CHANGED : state;
        }
    }

    /** Makes what the target lacks. All but the largest schemas are made with the ledger, so an error leaves no trace. */
    private void define() {
        List<Step> steps = plan.changes().steps();
        if (!plan.resumes()
                && steps.isEmpty()
                && plan.largeObjects().missing().isEmpty()
                && plan.tables().stream().noneMatch(entry -> entry.placement().takesRanges())) {
            return;
        }
        progress.status("Creating what the target lacks");
        withLedger(() -> {
            if (!steps.isEmpty()) {
                new Steps(ledger).add(target, steps);
                new Steps(ledger).runSome(target, Step.Phase.DEFINE);
            }
        });
        if (plan.resumes() || !steps.isEmpty()) {
            new Steps(ledger).runAll(target, Step.Phase.DEFINE);
            survey = survey.again();
        }
    }

    /** Returns the copies to fill, each with what it needs. */
    private Map<TablePair, Plan.Action> prepareCopies(Placements placements) {
        if (survey.request().mode().overwrites()) {
            placements
                    .swap()
                    .obstacles()
                    .forEach((name, reason) -> progress.note(name + " cannot be swapped, since " + reason
                            + ". The rows are replaced in place, there and in the tables that are tied to it."));
        }
        Map<TablePair, Plan.Action> loads = new LinkedHashMap<>();
        if (!plan.resumes() && placements.of(Plan.Placement.BESIDE).isEmpty()) {
            return loads;
        }
        progress.status("Creating copies of the tables");
        TableCopies copies = new TableCopies(target, ledger, placements.swap());
        withLedger(copies::create);
        Map<String, Claims.Claim> claims = new Claims(ledger).read(target);
        Map<String, List<Piece>> pieces = ledger.pieces(target);
        for (TablePair pair : copies.pairs(placements.of(Plan.Placement.BESIDE))) {
            String name = pair.targetName().sql();
            boolean continues = loader.splitter()
                    .remaining(Route.of(pair, false), pieces.getOrDefault(name, List.of()))
                    .isPresent();
            loads.put(
                    pair,
                    !requireNonNull(claims.get(name)).filled()
                            ? Plan.Action.CREATE
                            : continues ? Plan.Action.RESUME : Plan.Action.RESTART);
        }
        return loads;
    }

    /** Does the work in the transaction that opens the ledger, if an earlier attempt has not. */
    private void withLedger(Runnable work) {
        try {
            LockWaits.transaction(target, () -> {
                if (!plan.resumes()) {
                    ledger.create(target, plan.source(), plan.changes().atomic());
                    new Claims(ledger).add(target, plan.fingerprints());
                }
                ledger.note(target, plan.notes());
                work.run();
            });
        } catch (DatabaseFailure e) {
            // The commit may have gone through.
            state = e.isTransient() ? State.UNFINISHED : state;
            throw e;
        }
        state = State.UNFINISHED;
    }

    /** After the commit, since other sessions need not wait for it. Extended statistics come only with a swap. */
    private void analyze(FinalTransaction.Outcome outcome, Placements placements) {
        List<TableName> tables = new ArrayList<>(outcome.changes().stream()
                .filter(TableChange::isLarge)
                .map(change -> change.pair().targetName())
                .toList());
        if (!placements.swap().copies().isEmpty()) {
            target.texts("SELECT DISTINCT stxrelid::regclass FROM pg_statistic_ext").stream()
                    .flatMap(name -> Names.parse(name).stream())
                    .filter(placements.swap().copies()::containsKey)
                    .forEach(tables::add);
        }
        Finish.analyze(crew, tables, progress);
    }

    private void requireUntouchedByEventTriggers(List<TablePair> pairs) {
        List<Comparison> differing =
                plan.eventTriggers().firing().isEmpty() ? List.of() : digests.differing(comparisons(pairs));
        if (!differing.isEmpty()) {
            throw Failure.failed("The copy is finished, but the rows of " + RowGuards.names(Fill.tables(differing))
                    + " now differ from the source's.");
        }
    }

    private List<Comparison> comparisons(List<TablePair> pairs) {
        return pairs.stream()
                .map(pair -> survey.comparison(pair, survey.request().mode() != CopyRequest.Mode.REFUSE))
                .toList();
    }
}
