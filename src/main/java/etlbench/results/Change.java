package etlbench.results;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** What became of one method between two benchmarks. A side on which it was absent or skipped is empty. */
public record Change(String method, Optional<MethodResult> before, Optional<MethodResult> after) {
    /** Those that should stop a release come first. */
    public enum Kind {
        NEW_FAILURE,
        VANISHED,
        SLOWER,
        FASTER,
        FIXED,
        NEW,
        STILL_FAILING,
        INCONCLUSIVE,
        WITHIN_NOISE;

        public boolean isRegression() {
            return compareTo(SLOWER) <= 0;
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', ' ');
        }
    }

    public static List<Change> between(Results older, Results newer) {
        return Stream.concat(older.methods().stream(), newer.methods().stream())
                .filter(MethodResult::wasTried)
                .map(MethodResult::name)
                .distinct()
                .map(name -> new Change(
                        name,
                        older.method(name).filter(MethodResult::wasTried),
                        newer.method(name).filter(MethodResult::wasTried)))
                .sorted(Comparator.comparing(Change::kind).thenComparing(Change::method))
                .toList();
    }

    public Kind kind() {
        if (after.isEmpty()) {
            return Kind.VANISHED;
        }
        boolean failedBefore = before.filter(result -> result.status().failed()).isPresent();
        if (after.get().status().failed()) {
            return failedBefore ? Kind.STILL_FAILING : Kind.NEW_FAILURE;
        }
        if (before.isEmpty()) {
            return Kind.NEW;
        }
        if (!after.get().status().equals(Status.PASS)) {
            return Kind.INCONCLUSIVE;
        }
        if (survivesKillsWorse()) {
            return Kind.NEW_FAILURE;
        }
        return failedBefore ? Kind.FIXED : byDuration();
    }

    /** Whether a method that came out of the crash test with the right data now comes out worse. */
    public boolean survivesKillsWorse() {
        Crash.Verdict was = before.map(MethodResult::verdict).orElse(Crash.Verdict.UNTESTED);
        Crash.Verdict is = after.map(MethodResult::verdict).orElse(Crash.Verdict.UNTESTED);
        return was.compareTo(Crash.Verdict.RESTARTS) <= 0 && is != Crash.Verdict.UNTESTED && is.compareTo(was) > 0;
    }

    private Kind byDuration() {
        Optional<Sample> was =
                before.flatMap(result -> result.passed(Trial::seconds)).filter(Sample::isRepeated);
        Optional<Sample> is =
                after.flatMap(result -> result.passed(Trial::seconds)).filter(Sample::isRepeated);
        if (was.isEmpty() || is.isEmpty()) {
            return Kind.INCONCLUSIVE;
        }
        if (!is.get().differsFrom(was.get())) {
            return Kind.WITHIN_NOISE;
        }
        return is.get().median() > was.get().median() ? Kind.SLOWER : Kind.FASTER;
    }
}
