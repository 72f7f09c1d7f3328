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
 * @param checkpoint the method's own claim
 * @param easiness an opinion, from 1 to 5
 * @param notRun why it has no trials, if it was never going to
 * @param crash null without a crash test
 */
public record MethodResult(
        String name,
        String description,
        @Nullable String version,
        List<String> needs,
        boolean checkpoint,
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

    public Optional<Double> median(Function<Trial, @Nullable Number> figure) {
        return sample(figure).map(Sample::median);
    }
}
