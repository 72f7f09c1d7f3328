package etlbench.harness.process;

import etlbench.postgres.Programs;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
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

    /** Ends every member at one moment, as a crash would, and leaves no trace of them. */
    default void crash() {
        sampleMemory();
        List<ProcessHandle> victims = members().stream()
                .flatMap(pid -> ProcessHandle.of(pid).stream())
                .toList();
        // Killed one by one, the last of a pipeline might see its input end, and commit.
        ProcessBuilder stop = new ProcessBuilder("sh", "-c", "kill -STOP \"$@\"", "sh");
        victims.forEach(victim -> stop.command().add(Long.toString(victim.pid())));
        Programs.run(stop);
        kill();
        // Until init has reaped an orphan, a tool that finds its ID in a lock file takes it to be running.
        for (int attempt = 0; attempt < 500 && victims.stream().anyMatch(ProcessHandle::isAlive); attempt++) {
            LockSupport.parkNanos(10_000_000);
        }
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
