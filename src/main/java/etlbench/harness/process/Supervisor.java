package etlbench.harness.process;

import etlbench.failure.Failure;
import etlbench.files.Folders;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.DoublePredicate;
import java.util.function.Function;

/** Runs a command under a clock and a memory limit. However that ends, nothing of it is left running. */
public final class Supervisor {
    private static final String MARK_VARIABLE = "BENCH_PROCESS_TREE";
    private static final long SAMPLE_MILLISECONDS = 20;
    private static final int CANNOT_START = 127;
    private static final int KILLED_BY_CTRL_C = 130;

    private final Function<String, ProcessTree> trees;

    public Supervisor() {
        this(Files.exists(Path.of("/proc/self/status")) ? LinuxProcessTree::new : mark -> new PortableProcessTree());
    }

    /** For a command that only starts a container, and has Docker write its ID to this file. */
    public static Supervisor ofContainer(Path idFile) {
        return new Supervisor(mark -> new ContainerProcessTree(idFile));
    }

    Supervisor(Function<String, ProcessTree> trees) {
        this.trees = trees;
    }

    /**
     * @param log both output streams are appended to it
     * @param carryOn told the seconds so far, at every sample; when it says no, the whole tree is killed at once
     */
    public Measurement run(
            ProcessBuilder command, Path log, double timeoutSeconds, long memoryLimitBytes, DoublePredicate carryOn) {
        String mark = UUID.randomUUID().toString();
        command.environment().put(MARK_VARIABLE, mark);
        command.redirectInput(new File("/dev/null"))
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
        ProcessTree tree = trees.apply(mark);
        long start = System.nanoTime();
        Process process;
        try {
            process = command.start();
        } catch (IOException e) {
            Folders.replace(log, e.getMessage() + "\n");
            return new Measurement(Measurement.Ending.EXITED, CANNOT_START, 0, List.of(), 0, Set.of());
        }
        try {
            tree.add(process.pid());
            List<Long> samples = new ArrayList<>();
            Measurement.Ending ending = null;
            while (ending == null) {
                long memory = tree.sampleMemory();
                samples.add(memory);
                if (memory > memoryLimitBytes) {
                    ending = Measurement.Ending.OUT_OF_MEMORY;
                } else if (!carryOn.test(secondsSince(start))) {
                    tree.crash();
                    ending = Measurement.Ending.KILLED;
                } else if (process.waitFor(SAMPLE_MILLISECONDS, TimeUnit.MILLISECONDS)) {
                    // This wakes at the exit itself, so the clock is finer than the samples.
                    ending = Measurement.Ending.EXITED;
                } else if (secondsSince(start) > timeoutSeconds) {
                    ending = Measurement.Ending.TIMED_OUT;
                }
            }
            double seconds = secondsSince(start);
            tree.kill();
            if (process.waitFor() == KILLED_BY_CTRL_C) {
                // A terminal signals the method and us together. Wait for ours, which is no failure of the method.
                Thread.sleep(500);
            }
            return new Measurement(
                    ending, process.exitValue(), seconds, samples, tree.cpuSeconds(), tree.loadedFiles());
        } catch (InterruptedException e) {
            throw Failure.interrupted(e);
        } finally {
            tree.kill();
        }
    }

    private static double secondsSince(long start) {
        return (System.nanoTime() - start) / 1e9;
    }
}
