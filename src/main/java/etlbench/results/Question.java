package etlbench.results;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** What a user wants to know. Only a method that passed can be the answer. */
public enum Question {
    FASTEST("Fastest"),
    LEANEST("Leanest"),
    RESUMABLE("Fastest that resumes"),
    SIMPLEST("Simplest that is right");

    private final String title;

    Question(String title) {
        this.title = title;
    }

    public String title() {
        return title;
    }

    /** The methods that qualify, best first. Of two that are as good, the faster comes first. */
    public List<Standing> candidates(Results results) {
        Stream<Standing> passed = Standing.of(results).stream();
        return (switch (this) {
                    case FASTEST -> passed;
                    case LEANEST ->
                        passed.filter(standing -> standing.method()
                                        .median(Trial::peakMemoryBytes)
                                        .isPresent())
                                .sorted(Comparator.comparingInt(Standing::memoryRank));
                    case RESUMABLE ->
                        passed.filter(standing -> standing.method().verdict() == Crash.Verdict.RESUMES);
                    case SIMPLEST ->
                        passed.filter(standing -> standing.method().easiness() != null)
                                .sorted(Comparator.comparingInt(standing ->
                                        -requireNonNull(standing.method().easiness())));
                })
                .toList();
    }
}
