package etlbench.postgres;

import etlbench.failure.Failure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Workers that share a list of tasks. Each has a session on the target, and one inside the same snapshot of the source. */
public final class Crew implements AutoCloseable {
    private static final int MOST_BY_DEFAULT = 8;
    // From here on, workers spend more time waiting for answers than working.
    private static final Duration FAR = Duration.ofMillis(10);

    /** One worker's sessions. */
    public final class Member {
        private final SnapshotReader source;
        private final Session target;

        private Member(Session source, Session target) {
            this.source = new SnapshotReader(source);
            this.target = target;
        }

        public Session target() {
            return target;
        }

        public <T> T read(Table table, Function<Session, T> reading) {
            return read(List.of(table), reading);
        }

        /** Reads tables under the snapshot: in this worker's session if that can lock them, and else in the holder's. */
        public <T> T read(List<Table> tables, Function<Session, T> reading) {
            if (source.lock(tables)) {
                return reading.apply(source.session());
            }
            synchronized (holder) {
                return reading.apply(holder);
            }
        }
    }

    private final Session holder;
    private final List<Session> sessions = new CopyOnWriteArrayList<>();
    private final List<Member> members = new ArrayList<>();
    private final String snapshot;

    /**
     * @param takeSnapshot leaves the holder inside a transaction that has locked the tables. The workers connect
     *     meanwhile, and then join its snapshot.
     */
    public Crew(Session holder, Endpoint target, int size, Runnable takeSnapshot) {
        this.holder = holder;
        try {
            this.snapshot = Threads.results(
                            () -> {
                                takeSnapshot.run();
                                return holder.text("SELECT pg_export_snapshot()");
                            },
                            () -> members.addAll(connect(target, size)))
                    .first();
            Threads.run(size, index -> join(members.get(index).source), () -> {});
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Workers that have no source. */
    public Crew(Endpoint target, int size) {
        try {
            Threads.run(size, index -> sessions.add(Session.open(target, Side.TARGET)), () -> {});
        } catch (RuntimeException e) {
            close();
            throw e;
        }
        sessions.forEach(session -> members.add(new Member(session, session)));
        this.holder = sessions.get(0);
        this.snapshot = "";
    }

    /** A worker for each core, and more where they wait for a network, within the share of connections. */
    public static int defaultSize(Session source, Session target) {
        boolean local = new Endpoints(source.endpoint(), target.endpoint()).areLoopback();
        int wanted = isFar(source) || isFar(target)
                ? MOST_BY_DEFAULT
                : Runtime.getRuntime().availableProcessors() * (local ? 1 : 2);
        return Math.min(Math.min(wanted, MOST_BY_DEFAULT), connectionShare(source, target));
    }

    /** How many connections a job takes unasked: a quarter of those that are free. */
    public static int connectionShare(Session source, Session target) {
        return (int) Math.max(
                1, Math.min(source.facts().freeConnections(), target.facts().freeConnections()) / 4);
    }

    /** A busy machine can make any one answer late, so a late one is checked. */
    private static boolean isFar(Session session) {
        if (session.facts().distance().compareTo(FAR) < 0) {
            return false;
        }
        long start = System.nanoTime();
        session.execute("SELECT");
        return System.nanoTime() - start >= FAR.toNanos();
    }

    private List<Member> connect(Endpoint target, int size) {
        Session[] opened = new Session[2 * size];
        Threads.run(
                opened.length,
                index -> {
                    opened[index] = index < size
                            ? Session.open(holder.endpoint(), Side.SOURCE)
                            : Session.open(target, Side.TARGET);
                    sessions.add(opened[index]);
                },
                () -> {});
        return IntStream.range(0, size)
                .mapToObj(index -> new Member(opened[index], opened[size + index]))
                .toList();
    }

    private void join(SnapshotReader source) {
        try {
            source.join(snapshot);
        } catch (Failure e) {
            requireSnapshot();
            throw e;
        }
    }

    /** Fails if the holder's session is lost, and the snapshot with it. */
    public void requireSnapshot() {
        synchronized (holder) {
            holder.execute("SELECT");
        }
    }

    /** The session that holds the snapshot, for use while no worker runs. */
    public Session holder() {
        return holder;
    }

    /** The name under which another program can join the snapshot. */
    public String snapshot() {
        return snapshot;
    }

    public List<Member> members() {
        return members;
    }

    /** For work on the target that is not shared out. */
    public Session target() {
        return members.get(0).target();
    }

    /** Does every task, starting them in order. The first failure cuts all workers off, and is thrown. */
    public <T> void each(List<T> tasks, BiConsumer<Member, T> work) {
        Threads.each(members.size(), tasks, (index, task) -> work.accept(members.get(index), task), this::abort);
    }

    /** Lets go of the snapshot and the locks, so that the source can vacuum and change while the target finishes. */
    public void leaveSource() {
        members.forEach(member -> member.source.session().close());
        holder.execute("COMMIT");
    }

    private void abort() {
        sessions.forEach(Session::abort);
        holder.abort();
    }

    @Override
    public void close() {
        sessions.forEach(Session::close);
    }
}
