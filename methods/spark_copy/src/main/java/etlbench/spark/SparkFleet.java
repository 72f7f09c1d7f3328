package etlbench.spark;

import static java.util.Objects.requireNonNull;

import etlbench.copy.Fleet;
import etlbench.failure.Failure;
import etlbench.progress.Progress;
import etlbench.progress.Units;
import java.io.Serializable;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.package$;

/**
 * Runs each errand as a Spark job of one task. Spark has no limit on the tasks of a stage that run at once, and the
 * copy must keep to the connections that the servers have.
 */
final class SparkFleet implements Fleet {
    // Left alone, Spark takes three minutes to give up on a standalone master. Other managers have queues to wait in.
    private static final long STANDALONE_PATIENCE_SECONDS = 30;

    // A copy that waits keeps its snapshot and its locks. By default this is ten minutes.
    private static final int NETWORK_TIMEOUTS_WITHOUT_EXECUTORS = 5;
    private static final long LOOK_SECONDS = 5;

    private final String master;
    private final Progress progress;
    private final AtomicBoolean toldOfWait = new AtomicBoolean();
    private final FutureTask<JavaSparkContext> starting;

    /** Spark starts while the copy plans. */
    SparkFleet(String master, Progress progress) {
        this.master = master;
        this.progress = progress;
        this.starting = new FutureTask<>(() -> new JavaSparkContext(Settings.of(master)));
        Thread thread = new Thread(starting, "starting Spark");
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public int slots() {
        return context().defaultParallelism();
    }

    @Override
    public boolean mayGrow() {
        return !context().isLocal();
    }

    @Override
    public <T extends Serializable> T run(String title, Errand<T> errand) {
        JavaSparkContext context = context();
        context.setJobDescription(title);
        try {
            // A partition's data goes straight to its executor. A closure would be broadcast, and might reach a disk.
            return await(context.parallelize(List.of(errand), 1)
                            .map(new Running<T>())
                            .collectAsync())
                    .get(0);
        } catch (ExecutionException e) {
            throw gaveUp(requireNonNull(e.getCause()));
        } catch (IllegalStateException e) {
            // Spark has stopped, or the job was cancelled.
            throw gaveUp(e);
        } catch (InterruptedException e) {
            throw Failure.interrupted(e);
        }
    }

    /** Spark itself would wait for ever, and in silence, for an executor to come back. */
    private <T> T await(Future<T> job) throws ExecutionException, InterruptedException {
        long patience = NETWORK_TIMEOUTS_WITHOUT_EXECUTORS
                * context().getConf().getTimeAsSeconds("spark.network.timeout", "120s");
        for (long alone = 0; alone < patience; alone = hasExecutors() ? 0 : alone + LOOK_SECONDS) {
            if (alone > 2 * LOOK_SECONDS && !toldOfWait.getAndSet(true)) {
                progress.note("Spark has no executor for the copy. Waiting up to " + Units.seconds((double) patience)
                        + " for one.");
            }
            try {
                return job.get(LOOK_SECONDS, TimeUnit.SECONDS);
            } catch (TimeoutException stillRunning) {
                // Look at the executors, and wait again.
            }
        }
        job.cancel(true);
        throw Failure.failed("Spark at " + master
                + " has no executor for the copy. Check its workers, and their free cores and memory.");
    }

    /** The driver is in the list too. */
    private boolean hasExecutors() {
        return !mayGrow() || context().sc().statusTracker().getExecutorInfos().length > 1;
    }

    private Failure gaveUp(Throwable cause) {
        return Failure.failed("Spark at " + master + " gave up: " + firstLine(cause), cause);
    }

    @Override
    public void cancel() {
        try {
            context().cancelAllJobs();
        } catch (IllegalStateException stopped) {
            // Spark has failed its jobs already.
        }
    }

    @Override
    public void close() {
        try {
            starting.get(LOOK_SECONDS, TimeUnit.SECONDS).close();
        } catch (ExecutionException | TimeoutException | CancellationException neverStarted) {
            // Whoever needed it has said so.
        } catch (InterruptedException e) {
            throw Failure.interrupted(e);
        }
    }

    private JavaSparkContext context() {
        try {
            return master.startsWith("spark://")
                    ? starting.get(STANDALONE_PATIENCE_SECONDS, TimeUnit.SECONDS)
                    : starting.get();
        } catch (TimeoutException e) {
            starting.cancel(false);
            throw Failure.refused(
                    "No master answers at " + master + ". If one runs there, it has another version of Spark than "
                            + package$.MODULE$.SPARK_VERSION() + ": set SPARK_HOME to an installation of its version.",
                    e);
        } catch (ExecutionException e) {
            throw Failure.refused(
                    "Cannot start Spark at " + master + ": " + firstLine(requireNonNull(e.getCause())), e);
        } catch (InterruptedException e) {
            throw Failure.interrupted(e);
        }
    }

    /** The rest is a stack trace. */
    private static String firstLine(Throwable problem) {
        return String.valueOf(problem.getMessage()).lines().findFirst().orElse("");
    }

    /** Not a lambda, whose class Spark would read and search for each job. */
    private static final class Running<T extends Serializable> implements Function<Errand<T>, T> {
        @Override
        public T call(Errand<T> errand) {
            return errand.run();
        }
    }
}
