package etlbench.results;

import static java.util.Objects.requireNonNullElse;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything measured of one method.
 *
 * @param needs the programs and privileges that it cannot do without
 * @param checkpoint the method's own claim; null where that was not recorded
 * @param easiness an opinion, from 1 to 5
 * @param notRun why it has no trials, if it was never going to
 * @param crash null without a crash test
 */
public record MethodResult(
        String name,
        String description,
        @Nullable String version,
        List<String> needs,
        @Nullable Boolean checkpoint,
        @Nullable Integer easiness,
        @Nullable Status notRun,
        List<Trial> trials,
        @Nullable Crash crash) {

    public MethodResult with(Trial trial) {
        return new MethodResult(
                name,
                description,
                version,
                needs,
                checkpoint,
                easiness,
                notRun,
                Stream.concat(trials.stream(), Stream.of(trial)).toList(),
                crash);
    }

    public MethodResult with(Crash tested) {
        return new MethodResult(name, description, version, needs, checkpoint, easiness, notRun, trials, tested);
    }

    /** One failed trial fails the method. Otherwise one verified trial passes it. */
    public Status status() {
        List<Status> statuses = trials.stream().map(Trial::status).toList();
        return statuses.stream()
                .filter(Status::failed)
                .findFirst()
                .or(() -> statuses.stream().min(Comparator.comparing(Status::kind)))
                .orElse(requireNonNullElse(notRun, Status.skip("not reached")));
    }

    /** Whether it ran, or at least failed to build. */
    public boolean wasTried() {
        return status().kind() != Status.Kind.SKIP;
    }

    public Crash.Verdict verdict() {
        return crash == null ? Crash.Verdict.UNTESTED : crash.verdict();
    }

    /** What is known after a later benchmark. A skip hides no figures, and a verdict stands until the version changes. */
    public MethodResult followedBy(MethodResult later) {
        if (!later.wasTried()) {
            return wasTried() ? this : later;
        }
        return later.crash == null && crash != null && Objects.equals(version, later.version)
                ? later.with(crash)
                : later;
    }

    /** The trials that ended as the method did, and from which its figures come. */
    public List<Trial> decidingTrials() {
        Status status = status();
        return trials.stream().filter(trial -> trial.status().equals(status)).toList();
    }

    public Optional<Sample> sample(Function<Trial, @Nullable Number> figure) {
        List<Double> values = decidingTrials().stream()
                .map(figure)
                .filter(Objects::nonNull)
                .map(Number::doubleValue)
                .toList();
        return values.isEmpty() ? Optional.empty() : Optional.of(new Sample(values));
    }

    /** The same, but only if the method passed. */
    public Optional<Sample> passed(Function<Trial, @Nullable Number> figure) {
        return sample(figure).filter(sample -> status().equals(Status.PASS));
    }

    public Optional<Double> median(Function<Trial, @Nullable Number> figure) {
        return sample(figure).map(Sample::median);
    }
}
