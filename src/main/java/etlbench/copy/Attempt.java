package etlbench.copy;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import etlbench.failure.Failure;
import etlbench.postgres.Crew;
import etlbench.postgres.DatabaseFailure;
import etlbench.postgres.Endpoint;
import etlbench.postgres.Relation;
import etlbench.postgres.Session;
import etlbench.postgres.Side;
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
import etlbench.verify.Scope;
import etlbench.verify.TablePair;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * One try at a copy, under one snapshot: plan, define, load, repair, keys, statistics, proof, sequences. Every stage
 * starts from what the ledger and the catalog say, so the next attempt can take over after any of them.
 */
final class Attempt implements AutoCloseable {
    private final CopyRequest request;
    private final Progress progress;
    private final Ledger ledger;
    private final Deque<Runnable> closers = new ArrayDeque<>();
    private boolean touched;

    /** An attempt that has looked at both sides. */
    record Prepared(Plan plan, Survey survey, Crew crew, Digests digests, Splitter splitter) {}

    Attempt(CopyRequest request, Progress progress) {
        this.request = request;
        this.progress = progress;
        this.ledger = new Ledger(request.selection().toString());
    }

    /** Whether the target may have been changed. */
    boolean touchedTarget() {
        return touched;
    }

    /** @param exclusive whether to take the job over, which a dry run must not */
    Prepared prepare(boolean exclusive) {
        Session source = open(request.endpoints().source(), Side.SOURCE);
        // This session holds the job's lock and does nothing long, so that a kill frees the lock at once.
        Session control = open(request.endpoints().target(), Side.TARGET);
        Guards.refuseSameDatabase(source, control);
        if (exclusive) {
            ledger.lock(control);
        }
        progress.status("Planning: locking the source's tables");
        // The holder of the snapshot has every lock that a worker has.
        closers.push(new BlockingWatch(Side.SOURCE, List.of(source), progress)::close);
        Scope scope = Scope.lock(source, request.selection());
        Crew crew = new Crew(
                source,
                withSourcesPath(source, control),
                request.jobs().orElseGet(() -> Crew.defaultSize(source, control)));
        closers.push(crew::close);
        closers.push(new BlockingWatch(
                Side.TARGET, crew.members().stream().map(Crew.Member::target).toList(), progress)::close);
        if (exclusive) {
            crew.members().forEach(member -> ledger.enlist(member.target()));
        }
        progress.status("Planning");
        Survey survey = Survey.of(request, source, crew.target(), scope, crew.snapshot());
        long bytes =
                survey.pairs().stream().mapToLong(pair -> pair.source().bytes()).sum();
        Splitter splitter = new Splitter(source, request.rangeBytes().orElse(Splitter.rangeBytesFor(bytes)), false);
        Digests digests = new Digests(crew, progress);
        return new Prepared(
                new Planner(survey, ledger, digests, splitter)
                        .plan(crew.members().size()),
                survey,
                crew,
                digests,
                splitter);
    }

    Summary run(Prepared prepared, Gauge gauge) {
        Plan plan = prepared.plan();
        Crew crew = prepared.crew();
        Session target = crew.target();
        List<String> notes = new ArrayList<>();
        if (plan.isEmpty()) {
            notes.addAll(plan.notes());
            int advanced = new Finish(prepared.survey()).advanceSequences(target, notes);
            return new Summary(
                    plan.tables().size(),
                    false,
                    gauge.rows(),
                    gauge.bytes(),
                    advanced,
                    plan.tables().size(),
                    notes);
        }
        Survey survey = define(prepared);
        Map<TableName, Plan.Action> actions =
                plan.tables().stream().collect(toMap(entry -> entry.pair().targetName(), Plan.Entry::action));
        // A table that was made anew as a whole has come back as partitions.
        Function<TablePair, Plan.Action> actionOf = pair -> actions.getOrDefault(pair.targetName(), Plan.Action.CREATE);
        Function<Predicate<Plan.Action>, List<TablePair>> pairsThat = test -> survey.pairs().stream()
                .filter(pair -> test.test(actionOf.apply(pair)))
                .toList();

        Loader loader = new Loader(survey, crew, ledger, prepared.splitter(), gauge);
        startFilling(
                pairsThat.apply(action -> action == Plan.Action.CREATE
                        || action == Plan.Action.FILL
                        || action == Plan.Action.REPLACE_TABLE),
                survey);
        loader.load(
                pairsThat.apply(Plan.Action::loads),
                pairsThat.apply(action -> action == Plan.Action.RESTART || action == Plan.Action.REPLACE_ROWS),
                plan.resumes());
        new LargeObjectCopy(survey.source(), target, ledger, request.keepAccess(), gauge).run(plan.largeObjects());

        // Pieces from two snapshots can lose one row and double another, which must be mended before any key is built.
        Digests digests = prepared.digests();
        Function<TablePair, Comparison> comparing =
                pair -> survey.comparison(pair, actionOf.apply(pair) == Plan.Action.SYNC);
        List<Comparison> suspect =
                new ArrayList<>(digests.differing(pairsThat.apply(action -> action == Plan.Action.RESUME).stream()
                        .map(comparing)
                        .toList()));
        pairsThat.apply(action -> action == Plan.Action.SYNC).forEach(pair -> suspect.add(comparing.apply(pair)));
        new Repair(survey, crew, ledger, digests, loader, gauge, progress)
                .run(suspect, pair -> actionOf.apply(pair).loads());
        requireEqual(digests, suspect);

        Set<TableName> doubtful = plan.tables().stream()
                .filter(Plan.Entry::needsProof)
                .map(entry -> entry.pair().targetName())
                .collect(toSet());
        List<TablePair> fresh = pairsThat.apply(action -> action.loads() && action != Plan.Action.RESUME);
        List<Comparison> unproven = fresh.stream()
                .filter(pair -> request.verify() || plan.resumes() || doubtful.contains(pair.targetName()))
                .map(comparing)
                .toList();
        digests.readSource(unproven);
        if (request.verify()
                && !plan.largeObjects().areEqual()
                && !LargeObjects.compare(survey.source(), target, request.selection())
                        .areEqual()) {
            throw Failure.failed("Verification failed: the large objects differ from the source's.");
        }
        Finish finish = new Finish(survey);
        crew.leaveSource();

        new Steps(ledger).restore(crew, progress);
        finish.analyze(crew, pairsThat.apply(action -> action != Plan.Action.KEEP), progress);
        requireEqual(digests, unproven);
        int advanced = finish.commit(target, ledger, notes, progress);
        int tables = survey.pairs().size();
        return new Summary(
                tables, true, gauge.rows(), gauge.bytes(), advanced, tables - fresh.size() + unproven.size(), notes);
    }

    /** Opens the ledger and makes what the target lacks. Returns the target as it then is. */
    private Survey define(Prepared prepared) {
        Survey survey = prepared.survey();
        Plan plan = prepared.plan();
        Session target = survey.target();
        Steps steps = new Steps(ledger);
        progress.status("Creating what the target lacks");
        boolean defines = plan.resumes() || !plan.steps().isEmpty();
        if (!plan.resumes()) {
            try {
                // All but the largest schemas are made in this one transaction, so that an error leaves no trace.
                target.transaction(() -> {
                    ledger.create(target, survey.sourceIdentity());
                    new Claims(ledger).add(target, plan.fingerprints());
                    ledger.note(target, plan.notes());
                    ledger.warnOnAbandon(
                            target,
                            plan.tablesThat(action -> action.destroys() && action.loads()).stream()
                                    .map(entry -> entry.pair().targetName()
                                            + " does not get back any rows that --overwrite removed")
                                    .toList());
                    new SetAside(ledger).foreignKeysInto(target, remadeTables(plan, survey), survey.completeHeaps());
                    steps.add(target, plan.steps());
                    steps.runSome(target, Step.Phase.DEFINE);
                });
            } catch (DatabaseFailure e) {
                touched = e.isTransient();
                throw touched ? e : Failure.refused("Nothing was changed. " + e.getMessage(), e);
            }
        }
        touched = true;
        ledger.note(target, plan.notes());
        steps.runAll(target, Step.Phase.DEFINE);
        return defines ? survey.again() : survey;
    }

    /** With the partitioned tables above them. */
    private static List<Long> remadeTables(Plan plan, Survey survey) {
        return plan.tablesThat(action -> action == Plan.Action.REPLACE_TABLE).stream()
                .map(entry -> new Dependants(survey)
                        .selectedRoot(
                                survey.targets().find(entry.pair().targetName()).orElseThrow()))
                .distinct()
                .flatMap(root -> survey.targets().withDescendants(root).stream())
                .map(Relation::oid)
                .toList();
    }

    /** From here on the job may empty these tables, so it looks once more that nobody has written to them. */
    private void startFilling(List<TablePair> pairs, Survey survey) {
        Set<TableName> withRows = survey.withTargetRows(pairs);
        if (!withRows.isEmpty()) {
            throw Failure.failed(
                    "Rows have just appeared in " + withRows.iterator().next() + " on the target.");
        }
        new Claims(ledger)
                .startFilling(
                        survey.target(),
                        pairs.stream().map(TablePair::targetName).toList());
    }

    private static void requireEqual(Digests digests, List<Comparison> comparisons) {
        List<Comparison> differing = digests.differing(comparisons);
        if (!differing.isEmpty()) {
            throw Failure.failed("Verification failed: the target's rows differ from the source's in "
                    + differing.stream()
                            .map(comparison -> comparison.pair().targetName().toString())
                            .collect(joining(", "))
                    + ". bench verify shows which.");
        }
    }

    /** Functions in checks and indexes may rely on the source's search path, which the target gets only at the end. */
    private static Endpoint withSourcesPath(Session source, Session target) {
        Endpoint endpoint = target.endpoint();
        return source.storedSetting("search_path")
                .filter(path -> target.storedSetting("search_path").isEmpty())
                .map(path -> endpoint.withOption(
                        "options",
                        endpoint.options().getOrDefault("options", "") + " -c search_path="
                                + path.replaceAll("[\\\\\\s]", "\\\\$0")))
                .orElse(endpoint);
    }

    private Session open(Endpoint endpoint, Side side) {
        Session session = Session.open(endpoint, side);
        closers.push(session::close);
        return session;
    }

    @Override
    public void close() {
        closers.forEach(Runnable::run);
    }
}
