package etlbench.load;

import etlbench.failure.Failure;
import etlbench.postgres.Threads;
import etlbench.sink.encode.EncodedRows;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Threads that each take the next batch, encode it and hand it on. When one fails, those before it still finish, so the
 * failure that is reported is the first in the files, and all that came before it is done.
 */
final class Conveyor {
    /** Takes what the threads bring. */
    interface Receiver {
        /** Whether a batch still has to be sent. */
        default boolean wants(Feed.Records records) {
            return true;
        }

        /** Whether a batch must wait until all before it have been taken. */
        boolean inOrder(Feed.Records records);

        void take(int thread, Feed.Records records, EncodedRows rows);

        /** Every batch of the file has been taken. */
        void end(List<Shipment> shipments);
    }

    private final Setting setting;
    private final Receiver receiver;
    private final Object reading = new Object();
    private final TreeSet<Long> underWay = new TreeSet<>();
    private long tickets;
    private long failedAt = Long.MAX_VALUE;
    private @Nullable Failure failure;

    private Conveyor(Setting setting, Receiver receiver) {
        this.setting = setting;
        this.receiver = receiver;
    }

    /** Returns the first failure, if there was one. */
    static Optional<Failure> run(Setting setting, int threads, Receiver receiver) {
        Conveyor conveyor = new Conveyor(setting, receiver);
        setting.tally().begin();
        try (Feed feed = new Feed(setting)) {
            Threads.run(threads, thread -> conveyor.work(thread, feed), () -> conveyor.fail(-1, null));
        }
        return Optional.ofNullable(conveyor.failure);
    }

    private void work(int thread, Feed feed) {
        EncodedRows rows = new EncodedRows();
        long ticket = -1;
        try {
            while (true) {
                Feed.Item item;
                synchronized (reading) {
                    ticket = begin();
                    item = ticket < 0 ? null : read(feed, ticket);
                }
                if (item instanceof Feed.Records records) {
                    if (receiver.wants(records)) {
                        records.parcel().encode(rows);
                        if (!receiver.inOrder(records) || awaitTurn(ticket)) {
                            receiver.take(thread, records, rows);
                        }
                    }
                    setting.tally().sent(records.parcel(), records.share());
                } else if (item instanceof Feed.EndOfFile end && awaitTurn(ticket)) {
                    receiver.end(end.shipments());
                }
                finish(ticket);
                if (item == null) {
                    return;
                }
            }
        } catch (Failure e) {
            fail(ticket, e);
        }
    }

    /** A feed that has failed must not be asked again, so this says so before another thread can. */
    private Feed.@Nullable Item read(Feed feed, long ticket) {
        try {
            return feed.next();
        } catch (Failure e) {
            fail(ticket, e);
            return null;
        }
    }

    /** Negative once something has failed. */
    private synchronized long begin() {
        if (failedAt != Long.MAX_VALUE) {
            return -1;
        }
        underWay.add(tickets);
        return tickets++;
    }

    /** False if something before it has failed. */
    private synchronized boolean awaitTurn(long ticket) {
        try {
            while (failedAt > ticket && underWay.first() < ticket) {
                wait();
            }
        } catch (InterruptedException e) {
            throw Failure.interrupted(e);
        }
        return failedAt > ticket;
    }

    private synchronized void finish(long ticket) {
        underWay.remove(ticket);
        notifyAll();
    }

    private synchronized void fail(long ticket, @Nullable Failure cause) {
        if (ticket < failedAt) {
            failedAt = ticket;
            failure = cause;
        }
        notifyAll();
    }
}
