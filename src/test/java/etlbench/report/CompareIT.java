package etlbench.report;

import static etlbench.report.Examples.crash;
import static etlbench.report.Examples.method;
import static etlbench.report.Examples.passed;
import static org.assertj.core.api.Assertions.assertThat;

import etlbench.results.Crash;
import etlbench.results.MethodResult;
import etlbench.results.Results;
import etlbench.results.Status;
import etlbench.testing.Bench;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code bench compare} as the gate of a CI job. */
class CompareIT {
    private static final MethodResult USUAL = passed("a", 10, 2.0, 2.1, 2.2);

    @TempDir
    Path folder;

    static Stream<Arguments> changes() {
        MethodResult failed = method("a", Status.fail("count mismatch"), 10, 1);
        return Stream.of(
                Arguments.of(
                        USUAL, passed("a", 20, 3.0, 3.15, 3.3), 1, "2.10 +3.15 +\\+50% +10.0 +20.0 +\\+100% +SLOWER"),
                Arguments.of(USUAL, passed("a", 10, 1.0, 1.05, 1.1), 0, "-50% .* faster"),
                Arguments.of(USUAL, passed("a", 10, 2.15, 2.6, 2.7), 0, "within noise"),
                Arguments.of(USUAL, passed("a", 10, 9), 0, "inconclusive"),
                Arguments.of(passed("a", 10, 1), USUAL, 0, "inconclusive"),
                Arguments.of(USUAL, failed, 1, "NEW FAILURE: count mismatch"),
                Arguments.of(USUAL, passed("b", 10, 1), 1, "VANISHED\nb .* new"),
                Arguments.of(USUAL, method("a", Status.skip("needs psql"), 0), 1, "VANISHED"),
                Arguments.of(failed, failed, 0, "still failing"),
                Arguments.of(failed, USUAL, 0, "fixed"),
                Arguments.of(
                        USUAL.with(crash(Crash.Verdict.RESUMES, 0.5)),
                        USUAL.with(crash(Crash.Verdict.RESTARTS, 1)),
                        1,
                        "NEW FAILURE: after a kill it now RESTARTS"));
    }

    private Bench.Result compare(Results older, Results newer) {
        Examples.save(folder.resolve("old.json"), older);
        Examples.save(folder.resolve("new.json"), newer);
        return new Bench(folder).run("compare", "old.json", "new.json");
    }

    private static Results of(MethodResult method) {
        return Examples.results("now", "1k", 1000, List.of(method));
    }

    @ParameterizedTest(name = "{3}")
    @MethodSource("changes")
    void onlyARegressionExitsWithOne(MethodResult before, MethodResult after, int exitCode, String line) {
        assertThat(compare(of(before), of(after)).exits(exitCode).out())
                .containsPattern(line)
                .doesNotContain("machine or the servers");
    }

    @Test
    void anotherMachineIsPointedOutAndAnotherDatasetRefused() {
        Results.Machine other = new Results.Machine("Linux", "Another processor", 64, 8L << 30, "Java 17");
        assertThat(compare(of(USUAL), Examples.results(other, "now", "1k", 1000, List.of(USUAL)))
                        .exits(0)
                        .out())
                .contains("The machine or the servers differ");
        compare(of(USUAL), Examples.results("now", "2k", 2000, List.of(USUAL))).isRefusal("1k", "2k");
        new Bench(folder).run("compare", "old.json", "absent.json").isRefusal("no file absent.json");
    }
}
