package etlbench.report;

import etlbench.progress.Units;
import etlbench.results.Crash;
import etlbench.results.MethodResult;
import etlbench.results.Question;
import etlbench.results.Results;
import etlbench.results.Standing;
import etlbench.results.Status;
import etlbench.results.Trial;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The method to pick for one question, and what to know before picking it.
 *
 * @param method empty when none qualifies; the remarks then say why
 */
record Answer(String question, String method, String figures, List<String> remarks) {
    private static final int MOST_NAMES = 3;

    /** @param others benchmarks of other datasets, whose failures bear on a recommendation */
    static List<Answer> of(Results results, List<Results> others) {
        return Stream.of(Question.values())
                .map(question -> of(question, results, others))
                .toList();
    }

    private static Answer of(Question question, Results results, List<Results> others) {
        List<Standing> candidates = question.candidates(results);
        if (candidates.isEmpty()) {
            return new Answer(question.title(), "", "", List.of(whyNone(question, results)));
        }
        Standing best = candidates.get(0);
        MethodResult method = best.method();
        List<String> remarks = new ArrayList<>();
        if (question == Question.SIMPLEST) {
            remarks.add("Easiness " + method.easiness() + " of 5, which is an opinion.");
        }
        List<String> ties = candidates.stream()
                .skip(1)
                .map(Standing::method)
                .filter(other -> isTie(question, method, other))
                .map(MethodResult::name)
                .toList();
        if (!ties.isEmpty()) {
            remarks.add((question == Question.SIMPLEST ? "As simple but slower: " : "Cannot be told apart from ")
                    + some(ties) + ".");
        }
        if (!method.needs().isEmpty()) {
            remarks.add("Requires " + String.join(", ", method.needs()) + ".");
        }
        if (method.verdict() != Crash.Verdict.UNTESTED) {
            remarks.add("After a kill: " + method.crash() + ".");
        }
        for (Results other : others) {
            other.method(method.name())
                    .map(MethodResult::status)
                    .filter(Status::failed)
                    .ifPresent(status -> remarks.add("On " + other.input().dataset() + ": " + status + "."));
        }
        return new Answer(question.title(), method.name(), figures(best), remarks);
    }

    private static boolean isTie(Question question, MethodResult best, MethodResult other) {
        if (question == Question.SIMPLEST) {
            return Objects.equals(best.easiness(), other.easiness());
        }
        Function<Trial, @Nullable Number> figure =
                question == Question.LEANEST ? Trial::peakMemoryBytes : Trial::seconds;
        return !best.sample(figure)
                .orElseThrow()
                .differsFrom(other.sample(figure).orElseThrow());
    }

    private static String figures(Standing standing) {
        MethodResult method = standing.method();
        return Figures.duration(method.median(Trial::seconds).orElseThrow())
                + method.median(Trial::peakMemoryBytes)
                        .map(bytes -> ", " + Units.bytes(bytes))
                        .orElse("")
                + (standing.durationRank() == 1 || !Double.isFinite(standing.ratioToFastest())
                        ? ""
                        : ", " + Figures.ratio(standing.ratioToFastest()) + " the best time");
    }

    private static String whyNone(Question question, Results results) {
        if (results.count(Status.Kind.PASS) == 0) {
            return "No method passed.";
        }
        if (question != Question.RESUMABLE) {
            return "No method that passed has this figure.";
        }
        return results.methods().stream().anyMatch(method -> method.crash() != null)
                ? "No method was seen to resume."
                : "Not measured: add --crash-test.";
    }

    private static String some(List<String> names) {
        return names.size() <= MOST_NAMES
                ? String.join(", ", names)
                : String.join(", ", names.subList(0, MOST_NAMES - 1)) + " and " + (names.size() - MOST_NAMES + 1)
                        + " more";
    }

    static String text(List<Answer> answers) {
        TextTable table = new TextTable(Set.of(0, 1));
        for (Answer answer : answers) {
            List<String> lines = new ArrayList<>(answer.remarks);
            if (!answer.method.isEmpty()) {
                lines.add(0, answer.method + " (" + answer.figures + ")");
            }
            table.add(answer.question + ":", lines.get(0));
            lines.stream().skip(1).forEach(line -> table.add("", "  " + line));
        }
        return table.toString();
    }
}
