package etlbench.harness.goals;

import etlbench.harness.process.Measurement;
import etlbench.results.MethodResult;
import etlbench.results.Sample;
import etlbench.results.Trial;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The runs of one tool that gave the right result.
 *
 * @param cpuSeconds the medians of the source, the target and the client; each null where it was not measured
 */
public record Timing(String tool, Sample seconds, double peakMemoryBytes, List<@Nullable Double> cpuSeconds) {
    static Optional<Timing> of(MethodResult method) {
        return method.passed(Trial::seconds)
                .map(seconds -> new Timing(
                        method.name(),
                        seconds,
                        method.median(Trial::peakMemoryBytes).orElse(0.0),
                        Arrays.asList(
                                method.median(Trial::sourceCpuSeconds).orElse(null),
                                method.median(Trial::targetCpuSeconds).orElse(null),
                                method.median(Trial::clientCpuSeconds).orElse(null))));
    }

    static Timing of(String tool, List<Measurement> runs) {
        return new Timing(
                tool,
                new Sample(runs.stream().map(Measurement::seconds).toList()),
                new Sample(runs.stream()
                                .map(run -> (double) run.peakMemoryBytes())
                                .toList())
                        .median(),
                Arrays.asList(null, null, null));
    }
}
