package etlbench.copy;

import etlbench.copy.pages.RawPages;
import etlbench.postgres.Crew;
import etlbench.postgres.Endpoint;
import etlbench.postgres.Session;
import etlbench.postgres.Side;
import etlbench.postgres.Threads;
import etlbench.progress.Progress;
import etlbench.sink.Ledger;
import etlbench.verify.Digests;
import etlbench.verify.Scope;
import etlbench.verify.TablePair;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;

/** One try at a copy: its sessions, its locks and its snapshot. */
final class Attempt implements AutoCloseable {
    private final CopyRequest request;
    private final Progress progress;
    private final Deque<Runnable> closers = new ConcurrentLinkedDeque<>();

    Attempt(CopyRequest request, Progress progress) {
        this.request = request;
        this.progress = progress;
    }

    /**
     * Looks at both sides and makes a plan, changing nothing.
     *
     * @param exclusive whether to take the job over, which a dry run must not
     */
    Stages prepare(boolean exclusive, Gauge gauge) {
        Ledger ledger = new Ledger(request.selection().toString());
        Session[] opened = new Session[2];
        Threads.both(
                () -> opened[0] = open(request.endpoints().source(), Side.SOURCE),
                () -> opened[1] = open(request.endpoints().target(), Side.TARGET));
        Session source = opened[0];
        // This session holds the job's lock and does nothing long, so that a kill frees the lock at once.
        Session control = opened[1];
        Scope[] scope = new Scope[1];
        Runnable takeSnapshot = () -> {
            Guards.refuseSameDatabase(source, control);
            if (exclusive) {
                ledger.lock(control);
            }
            progress.status("Planning: locking the source's tables");
            // The holder of the snapshot has every lock that a worker has.
            closers.push(new BlockingWatch(
                    source.endpoint(), Side.SOURCE, List.of(source.facts().process()), progress)::close);
            scope[0] = Scope.lock(source, request.selection());
        };
        int jobs = request.jobs().orElseGet(() -> Crew.defaultSize(source, control));
        Crew crew = new Crew(source, withSourcesPath(source, control), jobs, takeSnapshot);
        closers.push(crew::close);
        List<Integer> writers =
                new CopyOnWriteArrayList<>(List.of(control.facts().process()));
        Threads.run(
                jobs,
                index -> {
                    Session writer = crew.members().get(index).target();
                    writer.soon("SELECT pg_backend_pid()", row -> writers.add(row.getInt(1)));
                    if (exclusive) {
                        ledger.enlist(writer);
                    }
                    writer.flush();
                },
                () -> {});
        closers.push(new BlockingWatch(control.endpoint(), Side.TARGET, writers, progress)::close);

        progress.status("Planning");
        Survey survey = Survey.of(request, source, crew.target(), scope[0], crew.snapshot());
        long bytes =
                survey.pairs().stream().mapToLong(pair -> pair.source().bytes()).sum();
        RangeReader reader = request.reader() == CopyRequest.Reader.PAGES
                ? new PageReader(
                        new RawPages(
                                source,
                                survey.pairs().stream().map(TablePair::source).toList()),
                        gauge)
                : RangeReader.SQL;
        Splitter splitter =
                new Splitter(source, request.rangeBytes().orElse(Splitter.rangeBytesFor(bytes, jobs)), false, reader);
        Digests digests = new Digests(crew, progress);
        Plan plan = new Planner(survey, new Guards(survey, control.facts()), ledger, digests, splitter).plan(jobs);
        return new Stages(plan, survey, ledger, crew, control, digests, splitter, progress);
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
