package etlbench.copy;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import etlbench.failure.Failure;
import etlbench.postgres.Crew;
import etlbench.postgres.DatabaseFailure;
import etlbench.postgres.Relation;
import etlbench.postgres.Session;
import etlbench.postgres.TableName;
import etlbench.progress.Progress;
import etlbench.sink.Claims;
import etlbench.sink.Ledger;
import etlbench.sink.SetAside;
import etlbench.sink.Step;
import etlbench.sink.Steps;
import etlbench.verify.Comparison;
import etlbench.verify.Digests;
import etlbench.verify.LargeObjects;
import etlbench.verify.TablePair;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Carries a plan out: define, load, repair, keys, statistics, proof, finish. Every stage starts from what the ledger and
 * the catalog say, so the next attempt can take over after any of them.
 */
final class Stages {
    private final Plan plan;
    private final Ledger ledger;
    private final Crew crew;
    private final Session control;
    private final Digests digests;
    private final Splitter splitter;
    private final Carrier carrier;
    private final Progress progress;
    private final Map<TableName, Plan.Entry> entries;
    private Survey survey;
    private boolean touched;

    Stages(
            Plan plan,
            Survey survey,
            Ledger ledger,
            Crew crew,
            Session control,
            Digests digests,
            Splitter splitter,
            Carrier carrier,
            Progress progress) {
        this.plan = plan;
        this.survey = survey;
        this.ledger = ledger;
        this.crew = crew;
        this.control = control;
        this.digests = digests;
        this.splitter = splitter;
        this.carrier = carrier;
        this.progress = progress;
        this.entries =
                plan.tables().stream().collect(toMap(entry -> entry.pair().targetName(), entry -> entry));
    }

    Plan plan() {
        return plan;
    }

    /** Whether the target may have been changed. */
    boolean touchedTarget() {
        return touched;
    }

    Summary run(Gauge gauge) {
        if (plan.isEmpty()) {
            List<String> notes = new ArrayList<>(plan.notes());
            int advanced = new Finish(survey).advanceSequences(crew.target(), notes);
            return new Summary(
                    entries.size(),
                    false,
                    gauge.rows(),
                    gauge.decodedRows(),
                    plan.leftToSql(),
                    gauge.bytes(),
                    advanced,
                    entries.size(),
                    notes);
        }
        carrier.check();
        define();
        Loader loader = new Loader(survey, crew, control, ledger, splitter, carrier, gauge);
        load(loader);
        copyLargeObjects(gauge);
        repair(new Repair(survey, crew, ledger, digests, loader, gauge, progress));

        List<TablePair> fresh = pairs(action -> action.loads() && action != Plan.Action.RESUME);
        List<Comparison> unproven =
                comparisons(fresh.stream().filter(this::needsProof).toList());
        digests.readSource(unproven);
        Finish finish = new Finish(survey);
        crew.leaveSource();

        new Steps(ledger).restore(crew, progress);
        finish.analyze(crew, pairs(action -> action != Plan.Action.KEEP), progress);
        requireEqual(unproven);
        List<String> notes = new ArrayList<>();
        int advanced = finish.commit(crew.target(), ledger, notes, progress);
        int tables = survey.pairs().size();
        return new Summary(
                tables,
                true,
                gauge.rows(),
                gauge.decodedRows(),
                plan.leftToSql(),
                gauge.bytes(),
                advanced,
                tables - fresh.size() + unproven.size(),
                notes);
    }

    /** Opens the ledger and makes what the target lacks. */
    private void define() {
        progress.status("Creating what the target lacks");
        if (!plan.resumes()) {
            try {
                crew.target().transaction(this::openLedger);
            } catch (DatabaseFailure e) {
                touched = e.isTransient();
                throw touched ? e : Failure.refused("Nothing was changed. " + e.getMessage(), e);
            }
        }
        touched = true;
        if (plan.resumes()) {
            ledger.note(crew.target(), plan.notes());
        }
        if (plan.resumes() || !plan.steps().isEmpty()) {
            new Steps(ledger).runAll(crew.target(), Step.Phase.DEFINE);
            survey = survey.again();
        }
    }

    /** All but the largest schemas are made in this one transaction, so that an error leaves no trace. */
    private void openLedger() {
        Session target = crew.target();
        ledger.create(target, plan.source());
        new Claims(ledger).add(target, plan.fingerprints());
        ledger.note(target, plan.notes());
        ledger.warnOnAbandon(
                target,
                pairs(action -> action.destroys() && action.loads()).stream()
                        .map(pair -> pair.targetName() + " does not get back any rows that --overwrite removed")
                        .toList());
        List<Long> remade = pairs(action -> action == Plan.Action.REPLACE_TABLE).stream()
                .map(pair -> new Dependants(survey)
                        .selectedRoot(survey.targets().find(pair.targetName()).orElseThrow()))
                .distinct()
                .flatMap(root -> survey.targets().withDescendants(root).stream())
                .map(Relation::oid)
                .toList();
        new SetAside(ledger).foreignKeysInto(target, remade, survey.completeHeaps());
        Steps steps = new Steps(ledger);
        if (!plan.steps().isEmpty()) {
            steps.add(target, plan.steps());
            steps.runSome(target, Step.Phase.DEFINE);
        }
    }

    private void load(Loader loader) {
        // From here on the job may empty these tables, so it looks once more that nobody has written to them.
        List<TablePair> empty =
                pairs(Set.of(Plan.Action.CREATE, Plan.Action.FILL, Plan.Action.REPLACE_TABLE)::contains);
        survey.withTargetRows(empty).stream().findFirst().ifPresent(table -> {
            throw Failure.failed("Rows have just appeared in " + table + " on the target.");
        });
        new Claims(ledger)
                .startFilling(
                        crew.target(), empty.stream().map(TablePair::targetName).toList());
        loader.load(
                pairs(Plan.Action::loads),
                pairs(Set.of(Plan.Action.RESTART, Plan.Action.REPLACE_ROWS)::contains),
                pairs(Set.of(Plan.Action.CREATE, Plan.Action.REPLACE_TABLE)::contains).stream()
                        .map(TablePair::targetName)
                        .collect(toSet()),
                plan.resumes());
    }

    private void copyLargeObjects(Gauge gauge) {
        if (plan.largeObjects().areEqual()) {
            return;
        }
        CopyRequest request = survey.request();
        new LargeObjectCopy(survey.source(), crew.target(), ledger, request.keepAccess(), gauge)
                .run(plan.largeObjects());
        if (request.verify()
                && !LargeObjects.compare(survey.source(), crew.target(), request.selection())
                        .areEqual()) {
            throw Failure.failed("Verification failed: the large objects differ from the source's.");
        }
    }

    /** Pieces from two snapshots can lose one row and double another, which must be mended before any key is built. */
    private void repair(Repair repair) {
        List<Comparison> suspect =
                new ArrayList<>(digests.differing(comparisons(pairs(action -> action == Plan.Action.RESUME))));
        suspect.addAll(comparisons(pairs(action -> action == Plan.Action.SYNC)));
        repair.run(suspect, pair -> action(pair).loads());
        requireEqual(suspect);
    }

    private boolean needsProof(TablePair pair) {
        return survey.request().verify()
                || plan.resumes()
                || entry(pair).filter(Plan.Entry::needsProof).isPresent();
    }

    private void requireEqual(List<Comparison> comparisons) {
        List<Comparison> differing = digests.differing(comparisons);
        if (!differing.isEmpty()) {
            throw Failure.failed("Verification failed: the target's rows differ from the source's in "
                    + differing.stream()
                            .map(comparison -> comparison.pair().targetName().toString())
                            .collect(joining(", "))
                    + ". bench verify shows which.");
        }
    }

    private List<Comparison> comparisons(List<TablePair> pairs) {
        return pairs.stream()
                .map(pair -> survey.comparison(pair, action(pair) == Plan.Action.SYNC))
                .toList();
    }

    private List<TablePair> pairs(Predicate<Plan.Action> test) {
        return survey.pairs().stream().filter(pair -> test.test(action(pair))).toList();
    }

    /** A table that was made anew as a whole has come back as partitions, which the plan does not list. */
    private Plan.Action action(TablePair pair) {
        return entry(pair).map(Plan.Entry::action).orElse(Plan.Action.CREATE);
    }

    private Optional<Plan.Entry> entry(TablePair pair) {
        return Optional.ofNullable(entries.get(pair.targetName()));
    }
}
