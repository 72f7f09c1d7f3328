package etlbench.harness.process;

import static java.util.stream.Collectors.toSet;

import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Stream;

/** How a process tree ended, and what it used. */
public record Measurement(
        Ending ending, int exitCode, double seconds, long peakMemoryBytes, double cpuSeconds, Set<Path> loadedFiles) {
    public static final Measurement NOTHING = new Measurement(Ending.EXITED, 0, 0, 0, 0, Set.of());

    /** Whether it ended by itself, or which limit ended it. */
    public enum Ending {
        EXITED,
        TIMED_OUT,
        OUT_OF_MEMORY
    }

    public boolean succeeded() {
        return ending == Ending.EXITED && exitCode == 0;
    }

    /** This run and one that followed it, as one. */
    public Measurement then(Measurement next) {
        return new Measurement(
                next.ending,
                next.exitCode,
                seconds + next.seconds,
                Math.max(peakMemoryBytes, next.peakMemoryBytes),
                cpuSeconds + next.cpuSeconds,
                Stream.concat(loadedFiles.stream(), next.loadedFiles.stream()).collect(toSet()));
    }
}
