package etlbench.copy;

import etlbench.copy.pages.RawPages;
import etlbench.postgres.Crew;
import etlbench.postgres.Endpoint;
import etlbench.postgres.Lazy;
import etlbench.postgres.Session;
import etlbench.postgres.Side;
import etlbench.postgres.Table;
import etlbench.postgres.Threads;
import etlbench.progress.Progress;
import etlbench.sink.Ledger;
import etlbench.verify.Digests;
import etlbench.verify.Scope;
import etlbench.verify.TablePair;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;

/** One try at a copy: its sessions, its locks and its snapshot. */
final class Attempt implements AutoCloseable {
    private final CopyRequest request;
    private final Optional<Fleet> fleet;
    private final Progress progress;
    private final Ledger ledger;
    private final Deque<Runnable> closers = new ConcurrentLinkedDeque<>();

    Attempt(CopyRequest request, Optional<Fleet> fleet, Progress progress) {
        this.request = request;
        this.fleet = fleet;
        this.progress = progress;
        this.ledger = new Ledger(request.selection().toString());
    }

    /**
     * Looks at both sides and makes a plan, changing nothing.
     *
     * @param exclusive whether to take the job over, which a dry run must not
     */
    Stages prepare(boolean exclusive, Gauge gauge) {
        Threads.Both<Session, Session> opened = Threads.results(
                () -> open(request.endpoints().source(), Side.SOURCE),
                () -> open(request.endpoints().target(), Side.TARGET));
        Session source = opened.first();
        // This session holds the job's lock and does nothing long, so that a kill frees the lock at once.
        Session control = opened.second();
        int jobs = request.jobs().orElseGet(() -> Crew.defaultSize(source, control));
        Lazy<Scope> scope = new Lazy<>(() -> lockBothSides(source, control, exclusive));
        Crew crew = new Crew(source, withSourcesPath(source, control), jobs, scope::get);
        closers.push(crew::close);
        enlist(crew, control, exclusive);

        progress.status("Planning");
        Survey survey = Survey.of(request, source, crew.target(), scope.get(), crew.snapshot());
        Splitter splitter = splitter(survey, jobs);
        Digests digests = new Digests(crew, progress);
        Plan plan = new Planner(survey, new Guards(survey, control.facts()), ledger, digests, splitter).plan(jobs);
        Carrier carrier = fleet.isPresent()
                ? new Dispatcher(fleet.get(), request, crew, ledger, gauge, progress)
                : Carrier.of(crew, gauge, plan.eventTriggers());
        return new Stages(plan, survey, new Loader(crew, control, ledger, splitter, carrier, gauge), digests, progress);
    }

    private Scope lockBothSides(Session source, Session control, boolean exclusive) {
        Guards.refuseSameDatabase(source, control);
        if (exclusive) {
            ledger.lock(control);
        }
        progress.status("Planning: locking the source's tables");
        // The holder of the snapshot has every lock that a worker has.
        closers.push(new BlockingWatch(
                source.endpoint(), Side.SOURCE, "ARRAY[" + source.facts().process() + "]", progress)::close);
        return request.mode().mirrors()
                ? Scope.lockBothWays(source, request.selection())
                : Scope.lock(source, request.selection());
    }

    /** Makes the workers known to the ledger, and to a watch on the target's locks. */
    private void enlist(Crew crew, Session control, boolean exclusive) {
        List<Integer> writers =
                new CopyOnWriteArrayList<>(List.of(control.facts().process()));
        Threads.run(
                crew.members().size(),
                index -> {
                    Session writer = crew.members().get(index).target();
                    writer.soon("SELECT pg_backend_pid()", row -> writers.add(row.getInt(1)));
                    if (exclusive) {
                        ledger.enlist(writer);
                    }
                    writer.flush();
                },
                () -> {});
        // A fleet's sessions come and go.
        String ours = "ARRAY" + writers + (fleet.isPresent() ? " || " + ledger.writers() : "");
        closers.push(new BlockingWatch(control.endpoint(), Side.TARGET, ours, progress)::close);
    }

    private Splitter splitter(Survey survey, int jobs) {
        List<Table> tables = survey.pairs().stream().map(TablePair::source).toList();
        long bytes = tables.stream().mapToLong(Table::bytes).sum();
        RangeReader reader = request.reader() == CopyRequest.Reader.PAGES
                ? new PageReader(new RawPages(survey.source(), tables))
                : RangeReader.SQL;
        return new Splitter(
                survey.source(), request.rangeBytes().orElse(Splitter.rangeBytesFor(bytes, jobs)), false, reader);
    }

    /** Functions in checks and indexes may rely on the source's search path, which the target gets only at the end. */
    private static Endpoint withSourcesPath(Session source, Session target) {
        Endpoint endpoint = target.endpoint();
        return source.facts()
                .searchPath()
                .filter(path -> target.facts().searchPath().isEmpty())
                .map(path -> endpoint.withOption(
                        "options",
                        endpoint.options().getOrDefault("options", "") + " -c search_path="
                                + path.replaceAll("[\\\\\\s]", "\\\\$0")))
                .orElse(endpoint);
    }

    private Session open(Endpoint endpoint, Side side) {
        Session session = Session.open(endpoint, side);
        closers.push(session::close);
        // Now, while the other side connects.
        session.facts();
        return session;
    }

    @Override
    public void close() {
        closers.forEach(Runnable::run);
    }
}
