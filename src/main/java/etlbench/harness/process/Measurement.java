package etlbench.harness.process;

import static java.util.stream.Collectors.toSet;

import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * How a process tree ended, and what it used.
 *
 * @param memorySamples the bytes that it held at each look
 */
public record Measurement(
        Ending ending,
        int exitCode,
        double seconds,
        List<Long> memorySamples,
        double cpuSeconds,
        Set<Path> loadedFiles) {
    public static final Measurement NOTHING = new Measurement(Ending.EXITED, 0, 0, List.of(), 0, Set.of());

    private static final int TRACE_POINTS = 60;

    /** Whether it ended by itself, or what ended it. */
    public enum Ending {
        EXITED,
        TIMED_OUT,
        OUT_OF_MEMORY,
        KILLED
    }

    public boolean succeeded() {
        return ending == Ending.EXITED && exitCode == 0;
    }

    public long peakMemoryBytes() {
        return memorySamples.stream().max(Long::compare).orElse(0L);
    }

    /** The peak of each of a few equal parts of the run. */
    public List<Long> memoryTrace() {
        long samples = memorySamples.size();
        long parts = Math.min(TRACE_POINTS, samples);
        return LongStream.range(0, parts)
                .mapToObj(part -> Collections.max(
                        memorySamples.subList((int) (part * samples / parts), (int) ((part + 1) * samples / parts))))
                .toList();
    }

    /** This run and one that followed it, as one. */
    public Measurement then(Measurement next) {
        return new Measurement(
                next.ending,
                next.exitCode,
                seconds + next.seconds,
                Stream.concat(memorySamples.stream(), next.memorySamples.stream())
                        .toList(),
                cpuSeconds + next.cpuSeconds,
                Stream.concat(loadedFiles.stream(), next.loadedFiles.stream()).collect(toSet()));
    }
}
