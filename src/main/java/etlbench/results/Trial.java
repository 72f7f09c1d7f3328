package etlbench.results;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One run of one method. A figure that could not be measured is null.
 *
 * @param round counted from 1
 * @param memoryTrace the peak of each equal part of the run
 * @param targetBytes how much the target's tables grew, without their indexes
 * @param log where a failed trial's output is kept
 */
public record Trial(
        int round,
        Status status,
        double seconds,
        @Nullable Long peakMemoryBytes,
        List<Long> memoryTrace,
        @Nullable Double clientCpuSeconds,
        @Nullable Double sourceCpuSeconds,
        @Nullable Double targetCpuSeconds,
        @Nullable Long walBytes,
        @Nullable Long installedBytes,
        long sourceRows,
        @Nullable Long targetRows,
        @Nullable Long targetBytes,
        List<String> notes,
        @Nullable String log) {}
