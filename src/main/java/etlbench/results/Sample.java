package etlbench.results;

import java.util.List;

/** Repeated measurements of one thing, in ascending order. There is at least one. */
public record Sample(List<Double> values) {
    // Three runs often fail to overlap by chance, and single runs on a shared machine vary by about a fifth.
    private static final double NOISE_OF_MEDIANS = 0.05;
    private static final double NOISE_OF_SINGLE_RUNS = 0.20;

    public Sample {
        values = values.stream().sorted().toList();
    }

    public double median() {
        return (values.get((values.size() - 1) / 2) + values.get(values.size() / 2)) / 2;
    }

    public double least() {
        return values.get(0);
    }

    public double most() {
        return values.get(values.size() - 1);
    }

    public boolean isRepeated() {
        return values.size() > 1;
    }

    /** Whether the ranges lie apart, and the medians differ by more than noise. */
    public boolean differsFrom(Sample other) {
        double noise = isRepeated() && other.isRepeated() ? NOISE_OF_MEDIANS : NOISE_OF_SINGLE_RUNS;
        boolean apart = most() < other.least() || other.most() < least();
        return apart && Math.max(median(), other.median()) > Math.min(median(), other.median()) * (1 + noise);
    }
}
