package etlbench.postgres;

import static etlbench.postgres.Sql.literal;

import etlbench.failure.Failure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Workers that share a list of tasks. Each has a session on the target, and one inside the same snapshot of the source. */
public final class Crew implements AutoCloseable {
    private static final int MOST_BY_DEFAULT = 8;
    // From here on, workers spend more time waiting for answers than working.
    private static final Duration FAR = Duration.ofMillis(10);

    /** One worker's sessions. */
    public final class Member {
        private final Session source;
        private final Session target;
        private final Set<Long> locked = new HashSet<>();

        private Member(Session source, Session target) {
            this.source = source;
            this.target = target;
        }

        public Session target() {
            return target;
        }

        public <T> T read(Table table, Function<Session, T> reading) {
            return read(List.of(table), reading);
        }

        /**
         * Reads tables under the snapshot. If someone's DDL waits for the holder's lock on one, this worker's own request
         * would queue behind that for ever, so the holder does the reading.
         */
        public <T> T read(List<Table> tables, Function<Session, T> reading) {
            if (lock(tables)) {
                return reading.apply(source);
            }
            synchronized (holder) {
                return reading.apply(holder);
            }
        }

        private boolean lock(List<Table> tables) {
            StringJoiner wanted = new StringJoiner(", ");
            for (Table table : tables) {
                if (!locked.contains(table.oid())) {
                    wanted.add(table.from());
                }
            }
            if (wanted.length() == 0) {
                return true;
            }
            try {
                source.execute(
                        "SAVEPOINT locking; LOCK TABLE " + wanted + " IN ACCESS SHARE MODE NOWAIT; RELEASE locking");
            } catch (DatabaseFailure e) {
                if (!e.is("55P03")) {
                    throw e;
                }
                source.execute("ROLLBACK TO locking; RELEASE locking");
                return false;
            }
            for (Table table : tables) {
                locked.add(table.oid());
            }
            return true;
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
            String[] exported = new String[1];
            Threads.both(
                    () -> {
                        takeSnapshot.run();
                        exported[0] = holder.text("SELECT pg_export_snapshot()");
                    },
                    () -> connect(target, size));
            this.snapshot = exported[0];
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

    /** A worker for each core, and more where they wait for a network, within a quarter of the connections that are free. */
    public static int defaultSize(Session source, Session target) {

        boolean local = new Endpoints(source.endpoint(), target.endpoint()).areLoopback();
        int wanted = isFar(source) || isFar(target)
                ? MOST_BY_DEFAULT
                : Runtime.getRuntime().availableProcessors() * (local ? 1 : 2);
        long free = Math.min(source.facts().freeConnections(), target.facts().freeConnections());
        return (int) Math.max(1, Math.min(Math.min(wanted, MOST_BY_DEFAULT), free / 4));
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

    private void connect(Endpoint target, int size) {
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
        for (int index = 0; index < size; index++) {
            members.add(new Member(opened[index], opened[size + index]));
        }
    }

    private void join(Session source) {
        try {
            source.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SET TRANSACTION SNAPSHOT " + literal(snapshot));
        } catch (DatabaseFailure e) {
            // The snapshot is also unknown once its holder is lost, which this reports instead.
            synchronized (holder) {
                holder.execute("SELECT");
            }
            throw e.is("22023") || e.is("42704")
                    ? Failure.refused(
                            "The source's connections do not all reach one server, so they cannot share a snapshot. Name one instance, not a load balancer.",
                            e)
                    : e;
        }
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
        AtomicInteger next = new AtomicInteger();
        Threads.run(
                Math.min(members.size(), tasks.size()),
                index -> {
                    for (int task = next.getAndIncrement(); task < tasks.size(); task = next.getAndIncrement()) {
                        work.accept(members.get(index), tasks.get(task));
                    }
                },
                this::abort);
    }

    /** Lets go of the snapshot and the locks, so that the source can vacuum and change while the target finishes. */
    public void leaveSource() {
        members.forEach(member -> member.source.close());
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
