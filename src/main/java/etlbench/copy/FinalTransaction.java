package etlbench.copy;

import etlbench.postgres.Crew;
import etlbench.postgres.Lazy;
import etlbench.postgres.LockWaits;
import etlbench.postgres.Relations;
import etlbench.postgres.Session;
import etlbench.postgres.TableName;
import etlbench.progress.Progress;
import etlbench.sink.Ledger;
import etlbench.sink.Step;
import etlbench.sink.Steps;
import etlbench.swap.Swap;
import etlbench.sync.Scratch;
import etlbench.sync.TableChange;
import etlbench.verify.LargeObjects;
import etlbench.verify.Sequences;
import etlbench.verify.TablePair;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * The one transaction in which everything changes that was in the target before, and in which the ledger goes. If it has
 * to wait for a lock it is rolled back, and run again.
 */
final class FinalTransaction {
    private static final int TRIES_BEFORE_ADVICE = 5;

    /** @param changes those that were applied in place */
    record Outcome(List<TableChange> changes, int sequencesAdvanced, List<String> notes) {}

    private final Plan plan;
    private final Placements placements;
    private final Crew crew;
    private final Session target;
    private final Ledger ledger;
    private final boolean hasLedger;
    private final Gauge gauge;
    private final Progress progress;

    /** @param hasLedger whether the ledger exists; if not, its schema is made only for the scratch tables */
    FinalTransaction(
            Plan plan,
            Placements placements,
            Crew crew,
            Ledger ledger,
            boolean hasLedger,
            Gauge gauge,
            Progress progress) {
        this.plan = plan;
        this.placements = placements;
        this.crew = crew;
        this.target = crew.target();
        this.ledger = ledger;
        this.hasLedger = hasLedger;
        this.gauge = gauge;
        this.progress = progress;
    }

    /** @param finish for the target as it is before this transaction's DDL */
    Outcome commit(Survey survey, Finish finish, LargeObjects largeObjects) {
        AtomicInteger tries = new AtomicInteger();
        Outcome outcome = LockWaits.attempt(target, () -> {
            if (tries.incrementAndGet() == TRIES_BEFORE_ADVICE) {
                progress.note(
                        "The target's tables are still in use, and the copy keeps trying. It needs the transactions"
                                + " that have them open to end within a second. --sync alone need not wait for readers.");
            }
            return run(survey, finish, largeObjects);
        });
        if (refreshesAfterwards(survey)) {
            LockWaits.transaction(target, () -> finish.refreshViews(target, outcome.notes(), progress));
        }
        return outcome;
    }

    /** Other sessions wait for their own rows of shared tables until the commit, so it must not wait for views. */
    private boolean refreshesAfterwards(Survey survey) {
        return survey.request().selection().where().isPresent()
                && survey.request().mode() != CopyRequest.Mode.REFUSE
                && !hasLedger
                && !new DeferredDdl(plan, survey).exists();
    }

    private Outcome run(Survey before, Finish finishBefore, LargeObjects largeObjects) {
        List<String> notes = new ArrayList<>(hasLedger ? ledger.notes(target) : plan.notes());
        Map<Step.Phase, List<Steps.Owed>> owed = hasLedger
                ? new Steps(ledger).owed(target, EnumSet.range(Step.Phase.INDEX, Step.Phase.SETTING))
                : Map.of();
        Lazy<Scratch> scratch = new Lazy<>(this::createScratch);
        DeferredDdl ddl = new DeferredDdl(plan, before);

        InPlaceChanges inPlace = new InPlaceChanges(before, crew, scratch, gauge, progress);
        Predicate<TablePair> late = pair -> placements.late().contains(pair.targetName());
        inPlace.prepare(placements.of(Plan.Placement.IN_PLACE).stream()
                .filter(late.negate())
                .toList());
        Survey survey = before;
        Finish finish = finishBefore;
        if (ddl.exists()) {
            progress.status("Changing definitions");
            ddl.lock();
            Map<Long, Sequences.Position> reached = finishBefore.positionsOnTarget(target);
            survey = ddl.beforeRows(notes);
            finish = new Finish(survey, reached);
        }
        inPlace.add(survey.pairs().stream().filter(late).toList());
        List<TableChange> changes = inPlace.apply(survey.completeHeaps());
        if (!largeObjects.areEqual()) {
            new LargeObjectCopy(survey, scratch.get().schema(), gauge).replace(largeObjects);
        }
        Relations relations = swap(survey);
        if (hasLedger || scratch.isKnown()) {
            ledger.drop(target);
        }

        Consumer<Step.Phase> run = phase -> {
            List<Step> steps = new ArrayList<>(ddl.steps(phase));
            owed.getOrDefault(phase, List.of()).forEach(next -> steps.add(next.step()));
            inPlace.owedChecks().stream().filter(step -> step.phase() == phase).forEach(steps::add);
            if (!steps.isEmpty()) {
                target.defer(Session.USERS_SEARCH_PATH);
                notes.addAll(Steps.perform(target, steps));
                target.defer("SET LOCAL search_path = pg_catalog");
            }
        };
        EnumSet.range(Step.Phase.INDEX, Step.Phase.FINISH).forEach(run);
        // Views are refreshed with their owners' rights, so after the grants. New event triggers would see all this.
        if (!refreshesAfterwards(before)) {
            finish.refreshViews(target, notes, progress);
        }
        int advanced = finish.advanceSequences(target, relations, notes);
        Optional<MirrorEnd> mirror = Optional.of(before)
                .filter(found -> found.request().mode().mirrors())
                .map(found -> new MirrorEnd(found.definitions().get(), target));
        mirror.ifPresent(end -> notes.addAll(end.matchBuiltInGrants()));
        EnumSet.range(Step.Phase.EVENT_TRIGGER, Step.Phase.SETTING).forEach(run);
        // A fill must be allowed to end, since it has already changed the tables that it fills.
        if (!hasLedger || plan.changes().atomic()) {
            mirror.ifPresent(end -> end.requireNoDifference(notes));
        }
        progress.status("Committing");
        return new Outcome(changes, advanced, new ArrayList<>(new LinkedHashSet<>(notes)));
    }

    private Scratch createScratch() {
        if (!hasLedger) {
            target.defer("CREATE SCHEMA " + ledger.schema());
        }
        Scratch scratch = new Scratch(target, ledger.schema());
        scratch.create();
        return scratch;
    }

    /** Returns the target's relations as they are afterwards. */
    private Relations swap(Survey survey) {
        Set<TableName> swapped = placements.swap().copies().keySet();
        if (swapped.isEmpty()) {
            return survey.targets();
        }
        progress.status("Swapping the tables");
        Swap swap = new Swap(target, placements.swap());
        Relations relations = new Relations(target);
        swap.lock(relations);
        if (survey.request().mode() == CopyRequest.Mode.REFUSE) {
            RowGuards.requireEmpty(
                    survey,
                    survey.pairs().stream()
                            .filter(pair -> swapped.contains(pair.targetName()))
                            .toList());
        }
        swap.run(relations);
        return new Relations(target);
    }
}
