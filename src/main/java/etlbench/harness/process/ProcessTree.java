package etlbench.harness.process;

import etlbench.postgres.Programs;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/** A process and all that it starts, watched while they run. */
interface ProcessTree {
    /** Names the first member. */
    void add(long pid);

    /** Looks at every member now, and returns the most memory that they can have held since the last look. */
    long sampleMemory();

    /** The CPU time of every member seen so far. */
    double cpuSeconds();

    /** The programs and libraries that members were seen to have loaded; none where the system does not say. */
    default Set<Path> loadedFiles() {
        return Set.of();
    }

    /** The members at the last look. */
    Collection<Long> members();

    /** Stops every member where it is. Killed one by one, the last of a pipeline might see its input end, and commit. */
    default void freeze() {
        sampleMemory();
        ProcessBuilder command = new ProcessBuilder("sh", "-c", "kill -STOP \"$@\"", "sh");
        members().forEach(pid -> command.command().add(pid.toString()));
        Programs.run(command);
    }

    /** Ends every member. They may fork while this runs, so it looks again until none is left. */
    default void kill() {
        for (int attempt = 0; attempt < 500; attempt++) {
            sampleMemory();
            if (members().isEmpty()) {
                return;
            }
            members().forEach(pid -> ProcessHandle.of(pid).ifPresent(ProcessHandle::destroyForcibly));
            LockSupport.parkNanos(10_000_000);
        }
    }
}
