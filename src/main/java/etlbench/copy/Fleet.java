package etlbench.copy;

import etlbench.progress.Progress;
import java.io.Serializable;

/**
 * Other machines that move a copy's rows from server to server, such as the executors of a Spark cluster. A fleet only
 * runs errands: the plan, the snapshot and the ledger stay with the copy.
 */
public interface Fleet extends AutoCloseable {
    /** Found by {@link java.util.ServiceLoader}, so that the engine needs none of a fleet's libraries. */
    interface Provider {
        /** Returns at once. A fleet that cannot be reached says so when it is first used. */
        Fleet open(String address, Progress progress);
    }

    /** Work for another machine. It holds passwords, so it may be sent but never stored or shown. */
    interface Errand<T extends Serializable> extends Serializable {
        T run();
    }

    /** How many errands it can run at once, as it is now. */
    int slots();

    /** Whether more machines may join it. */
    boolean mayGrow();

    /**
     * Waits for an errand's result. The errand may be run more than once, also at the same time. Any thread may call this.
     *
     * @param title says what the errand does, to the fleet's operator
     */
    <T extends Serializable> T run(String title, Errand<T> errand);

    /** Makes every {@link #run} that is waiting fail. */
    void cancel();

    @Override
    void close();
}
