package etlbench.csvtool;

import etlbench.postgres.Threads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.Iterator;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Runs tasks side by side, in the order in which they are handed out. */
final class Workers {
    /** One piece of the work. */
    interface Task {
        void run() throws IOException;
    }

    /** Gives the next task, and then null. One thread at a time calls it. */
    interface Tasks {
        @Nullable
        Task next() throws IOException;
    }

    private final Tasks tasks;
    private final TreeMap<Long, RuntimeException> failures = new TreeMap<>();
    private volatile boolean stopped;
    private long handedOut;

    private Workers(Tasks tasks) {
        this.tasks = tasks;
    }

    /** After a failure no task is started. The earliest task's failure is thrown, so that each run reports the same. */
    static void run(int threads, Tasks tasks) {
        Workers workers = new Workers(tasks);
        Threads.run(threads, thread -> workers.work(), () -> workers.stopped = true);
        if (!workers.failures.isEmpty()) {
            throw workers.failures.firstEntry().getValue();
        }
    }

    /** Runs it as many times at once as there are processors. */
    static void onEachProcessor(Task task) {
        int threads = forProcessors(Integer.MAX_VALUE);
        Iterator<Task> copies = Collections.nCopies(threads, task).iterator();
        run(threads, () -> copies.hasNext() ? copies.next() : null);
    }

    /** For tasks that only compute, of which more than one to a processor is no gain. */
    static int forProcessors(int most) {
        return Math.min(most, Runtime.getRuntime().availableProcessors());
    }

    private void work() {
        long number = 0;
        try {
            while (true) {
                Task task;
                synchronized (this) {
                    number = handedOut++;
                    task = stopped ? null : tasks.next();
                }
                if (task == null) {
                    return;
                }
                task.run();
            }
        } catch (IOException e) {
            fail(number, new UncheckedIOException(e));
        } catch (RuntimeException e) {
            fail(number, e);
        }
    }

    private synchronized void fail(long number, RuntimeException problem) {
        stopped = true;
        failures.put(number, problem);
    }
}
