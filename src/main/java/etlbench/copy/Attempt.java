package etlbench.copy;

import etlbench.postgres.Crew;
import etlbench.postgres.Endpoint;
import etlbench.postgres.Session;
import etlbench.postgres.Side;
import etlbench.progress.Progress;
import etlbench.sink.Ledger;
import etlbench.verify.Digests;
import etlbench.verify.Scope;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** One try at a copy: its sessions, its locks and its snapshot. */
final class Attempt implements AutoCloseable {
    private final CopyRequest request;
    private final Progress progress;
    private final Deque<Runnable> closers = new ArrayDeque<>();

    Attempt(CopyRequest request, Progress progress) {
        this.request = request;
        this.progress = progress;
    }

    /**
     * Looks at both sides and makes a plan, changing nothing.
     *
     * @param exclusive whether to take the job over, which a dry run must not
     */
    Stages prepare(boolean exclusive) {
        Ledger ledger = new Ledger(request.selection().toString());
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
        List<Session> writers = crew.members().stream().map(Crew.Member::target).toList();
        closers.push(new BlockingWatch(Side.TARGET, writers, progress)::close);
        if (exclusive) {
            writers.forEach(ledger::enlist);
        }

        progress.status("Planning");
        Survey survey = Survey.of(request, source, crew.target(), scope, crew.snapshot());
        long bytes =
                survey.pairs().stream().mapToLong(pair -> pair.source().bytes()).sum();
        Splitter splitter = new Splitter(source, request.rangeBytes().orElse(Splitter.rangeBytesFor(bytes)), false);
        Digests digests = new Digests(crew, progress);
        Plan plan = new Planner(survey, ledger, digests, splitter).plan(writers.size());
        return new Stages(plan, survey, ledger, crew, digests, splitter, progress);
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
