package etlbench.harness.goals;

import static org.assertj.core.api.Assertions.assertThat;

import etlbench.results.Sample;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class GoalTest {
    private static final List<Timing> TIMINGS =
            List.of(timing("ours", 1, 2, 9), timing("also ours", 1), timing("slow", 8), timing("quick", 3));
    private static final Set<String> OURS = Set.of("ours", "also ours");

    @Test
    void theFastestRivalIsNeverOneOfOurs() {
        Goal.Outcome outcome =
                new Goal("ours", Goal.FASTEST, 2).judge(TIMINGS, OURS).orElseThrow();

        assertThat(outcome.rival()).isEqualTo("quick");
        assertThat(outcome.figure()).isEqualTo(1.5);
        assertThat(outcome.isReached()).isFalse();
    }

    @Test
    void aRatioIsAFloorAndATimeIsACeiling() {
        assertThat(new Goal("ours", "slow", 4).judge(TIMINGS, OURS))
                .hasValueSatisfying(outcome -> assertThat(outcome.isReached()).isTrue());
        assertThat(Goal.within("ours", 1.9).judge(TIMINGS, OURS))
                .hasValueSatisfying(outcome -> assertThat(outcome.isReached()).isFalse());
    }

    @Test
    void aToolThatFailedGivesNoOutcome() {
        assertThat(new Goal("ours", "failed", 1).judge(TIMINGS, OURS)).isEmpty();
    }

    private static Timing timing(String tool, double... seconds) {
        return new Timing(tool, new Sample(Arrays.stream(seconds).boxed().toList()), 0, List.of());
    }
}
