package etlbench.spark;

import static java.util.Objects.requireNonNull;

import etlbench.copy.Fleet;
import etlbench.failure.Failure;
import java.io.Serializable;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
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

    private final String master;
    private final FutureTask<JavaSparkContext> starting;

    /** Spark starts while the copy plans. */
    SparkFleet(String master) {
        this.master = master;
        this.starting = new FutureTask<>(() -> new JavaSparkContext(Settings.of(master)));
        Thread thread = new Thread(starting, "starting Spark");
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public OptionalInt capacity() {
        return context().isLocal() ? OptionalInt.of(context().defaultParallelism()) : OptionalInt.empty();
    }

    @Override
    public <T extends Serializable> T run(String title, Errand<T> errand) {
        JavaSparkContext context = context();
        context.setJobDescription(title);
        try {
            // A partition's data goes straight to its executor. A closure would be broadcast, and might reach a disk.
            return context.parallelize(List.of(errand), 1)
                    .map(new Running<T>())
                    .collect()
                    .get(0);
        } catch (Exception e) {
            // Scala throws checked exceptions undeclared.
            throw Failure.failed("Spark at " + master + " gave up: " + firstLine(e), e);
        }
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
            context().close();
        } catch (Failure | CancellationException neverStarted) {
            // Whoever needed it has said so.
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
