package etlbench.postgres;

import static etlbench.postgres.Sql.literal;

import etlbench.failure.Failure;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.IntConsumer;

/** Workers that share a list of tasks. Each has a session on the target, and one inside the same snapshot of the source. */
public final class Crew implements AutoCloseable {
    private static final int MOST_BY_DEFAULT = 8;
    private static final String FREE_CONNECTIONS = """
            SELECT least(
                current_setting('max_connections')::int - current_setting('superuser_reserved_connections')::int
                    - (SELECT sum(numbackends) FROM pg_stat_database),
                (SELECT rolconnlimit - (SELECT count(*) FROM pg_stat_activity WHERE usename = rolname)
                 FROM pg_roles WHERE rolname = current_user AND rolconnlimit >= 0 AND NOT rolsuper),
                (SELECT datconnlimit - (SELECT count(*) FROM pg_stat_activity WHERE datid = d.oid)
                 FROM pg_database d WHERE datname = current_database() AND datconnlimit >= 0))""";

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

        /**
         * Reads a table under the snapshot. If someone's DDL waits for the holder's lock on it, this worker's own request
         * would queue behind that for ever, so the holder does the reading.
         */
        public <T> T read(Table table, Function<Session, T> reading) {
            if (locked.contains(table.oid()) || lock(table)) {
                return reading.apply(source);
            }
            synchronized (holder) {
                return reading.apply(holder);
            }
        }

        private boolean lock(Table table) {
            try {
                source.execute("SAVEPOINT locking; LOCK TABLE " + table.from()
                        + " IN ACCESS SHARE MODE NOWAIT; RELEASE locking");
                return locked.add(table.oid());
            } catch (DatabaseFailure e) {
                if (!e.is("55P03")) {
                    throw e;
                }
                source.execute("ROLLBACK TO locking; RELEASE locking");
                return false;
            }
        }
    }

    private final Session holder;
    private final String snapshot;
    private final List<Member> members = new CopyOnWriteArrayList<>();

    /** @param holder inside a transaction that has locked the tables; the snapshot is its own */
    public Crew(Session holder, Endpoint target, int size) {
        this.holder = holder;
        this.snapshot = holder.text("SELECT pg_export_snapshot()");
        try {
            inThreads(size, index -> members.add(join(target)));
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** A worker for each core, or two where they wait for a network, within a quarter of the connections that are free. */
    public static int defaultSize(Session source, Session target) {
        boolean local = new Endpoints(source.endpoint(), target.endpoint()).areLoopback();
        int wanted = Runtime.getRuntime().availableProcessors() * (local ? 1 : 2);
        long free = Math.min(source.number(FREE_CONNECTIONS), target.number(FREE_CONNECTIONS));
        return (int) Math.max(1, Math.min(Math.min(wanted, MOST_BY_DEFAULT), free / 4));
    }

    private Member join(Endpoint target) {
        Session source = Session.open(holder.endpoint(), Side.SOURCE);
        try {
            source.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SET TRANSACTION SNAPSHOT " + literal(snapshot));
            return new Member(source, Session.open(target, Side.TARGET));
        } catch (DatabaseFailure e) {
            source.close();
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
        inThreads(Math.min(members.size(), tasks.size()), index -> {
            for (int task = next.getAndIncrement(); task < tasks.size(); task = next.getAndIncrement()) {
                work.accept(members.get(index), tasks.get(task));
            }
        });
    }

    /** Lets go of the snapshot and the locks, so that the source can vacuum and change while the target finishes. */
    public void leaveSource() {
        members.forEach(member -> member.source.close());
        holder.execute("COMMIT");
    }

    private void inThreads(int count, IntConsumer work) {
        AtomicReference<Throwable> firstFailure = new AtomicReference<>();
        List<Thread> threads = new ArrayList<>();
        for (int index = 0; index < count; index++) {
            int number = index;
            Thread thread = new Thread(() -> work.accept(number), "worker " + index);
            thread.setDaemon(true);
            thread.setUncaughtExceptionHandler((failed, failure) -> {
                if (firstFailure.compareAndSet(null, failure)) {
                    abort();
                }
            });
            thread.start();
            threads.add(thread);
        }
        try {
            for (Thread thread : threads) {
                thread.join();
            }
        } catch (InterruptedException e) {
            abort();
            throw Failure.interrupted(e);
        }
        if (firstFailure.get() instanceof Error error) {
            throw error;
        }
        if (firstFailure.get() instanceof RuntimeException failure) {
            throw failure;
        }
    }

    private void abort() {
        for (Member member : members) {
            member.source.abort();
            member.target.abort();
        }
        holder.abort();
    }

    @Override
    public void close() {
        for (Member member : members) {
            member.source.close();
            member.target.close();
        }
    }
}
