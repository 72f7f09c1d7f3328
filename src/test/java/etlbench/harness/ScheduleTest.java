package etlbench.harness;

import static org.assertj.core.api.Assertions.assertThat;

import etlbench.results.Status;
import etlbench.results.Trial;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;

class ScheduleTest {
    private static Trial trial(Status status, double seconds) {
        return new Trial(
                1, status, seconds, 0L, List.of(), 0.0, null, null, null, null, 0, null, null, List.of(), null);
    }

    @Test
    void slowAndFailedMethodsRunOnceUnlessRunsAreGiven() {
        Schedule usual = new Schedule(OptionalInt.empty());
        assertThat(usual.repeatsAfter(trial(Status.PASS, 59))).isTrue();
        assertThat(usual.repeatsAfter(trial(Status.PASS, 61))).isFalse();
        assertThat(usual.repeatsAfter(trial(Status.fail("exit code 1"), 1))).isFalse();
        assertThat(new Schedule(OptionalInt.of(3)).repeatsAfter(trial(Status.fail("exit code 1"), 61)))
                .isTrue();
    }
}
