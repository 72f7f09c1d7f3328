package etlbench.postgres;

import etlbench.failure.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.IntConsumer;
import java.util.function.Supplier;

/** Runs work that mostly waits for servers side by side. */
public final class Threads {
    private Threads() {}

    /** What two pieces of work gave. */
    public record Both<A, B>(A first, B second) {}

    /** {@link #both} for work that has results. */
    public static <A, B> Both<A, B> results(Supplier<A> first, Supplier<B> second) {
        Lazy<A> one = new Lazy<>(first);
        Lazy<B> other = new Lazy<>(second);
        both(one::get, other::get);
        return new Both<>(one.get(), other.get());
    }

    /** Waits for both. If both fail, the first one's failure is thrown. */
    public static void both(Runnable first, Runnable second) {
        Runnable[] work = {first, second};
        RuntimeException[] failures = new RuntimeException[work.length];
        run(
                work.length,
                index -> {
                    try {
                        work[index].run();
                    } catch (RuntimeException e) {
                        failures[index] = e;
                    }
                },
                () -> {});
        for (RuntimeException failure : failures) {
            if (failure != null) {
                throw failure;
            }
        }
    }

    /** Shares tasks out among numbered threads, in order. After a failure, as in {@link #run}, none is started. */
    public static <T> void each(int count, List<T> tasks, BiConsumer<Integer, T> work, Runnable stop) {
        AtomicInteger next = new AtomicInteger();
        run(
                Math.min(count, tasks.size()),
                index -> {
                    for (int task = next.getAndIncrement(); task < tasks.size(); task = next.getAndIncrement()) {
                        work.accept(index, tasks.get(task));
                    }
                },
                () -> {
                    next.set(tasks.size());
                    stop.run();
                });
    }

    /** Waits for them all, and throws the earliest failure. {@code stop} is called at that moment, to end the others. */
    public static void run(int count, IntConsumer work, Runnable stop) {
        AtomicReference<Throwable> firstFailure = new AtomicReference<>();
        List<Thread> threads = new ArrayList<>();
        for (int index = 0; index < count; index++) {
            int number = index;
            Thread thread = new Thread(() -> work.accept(number), "worker " + index);
            thread.setDaemon(true);
            thread.setUncaughtExceptionHandler((failed, failure) -> {
                if (firstFailure.compareAndSet(null, failure)) {
                    stop.run();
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
            stop.run();
            throw Failure.interrupted(e);
        }
        if (firstFailure.get() instanceof Error error) {
            throw error;
        }
        if (firstFailure.get() instanceof RuntimeException failure) {
            throw failure;
        }
    }
}
