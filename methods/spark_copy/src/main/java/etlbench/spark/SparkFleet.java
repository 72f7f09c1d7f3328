package etlbench.spark;

import static java.util.Objects.requireNonNull;

import etlbench.copy.Fleet;
import etlbench.failure.Failure;
import java.io.Serializable;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.Function;

/**
 * Runs each errand as a Spark job of one task. Spark has no limit on the tasks of a stage that run at once, and the
 * copy must keep to the connections that the servers have.
 */
final class SparkFleet implements Fleet {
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
        context().cancelAllJobs();
    }

    @Override
    public void close() {
        try {
            context().close();
        } catch (Failure neverStarted) {
            // Whoever needed it has said so.
        }
    }

    private JavaSparkContext context() {
        try {
            return starting.get();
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
