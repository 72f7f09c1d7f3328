package etlbench.report.chart;

import java.math.BigDecimal;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Maps a range of positive values onto pixels by their logarithms. */
record LogScale(double low, double high, double fromPixel, double toPixel) {
    private static final double MARGIN = 1.6;
    private static final int PIXELS_FOR_A_TICK = 36;

    record Tick(double at, String label) {}

    static LogScale around(DoubleSummaryStatistics values, double fromPixel, double toPixel) {
        return new LogScale(values.getMin() / MARGIN, values.getMax() * MARGIN, fromPixel, toPixel);
    }

    double pixel(double value) {
        return Canvas.round(fromPixel + (toPixel - fromPixel) * Math.log(value / low) / Math.log(high / low));
    }

    /** At 1, 2 and 5 times each power of ten, or only at the powers where those would crowd. */
    List<Tick> ticks() {
        boolean roomy = Math.abs(pixel(2) - pixel(1)) >= PIXELS_FOR_A_TICK;
        return IntStream.rangeClosed((int) Math.floor(Math.log10(low)), (int) Math.log10(high))
                .boxed()
                .flatMap(power ->
                        (roomy ? Stream.of(1, 2, 5) : Stream.of(1)).map(digit -> BigDecimal.valueOf(digit, -power)))
                .filter(value -> value.doubleValue() >= low && value.doubleValue() <= high)
                .map(value -> new Tick(pixel(value.doubleValue()), value.toPlainString()))
                .toList();
    }
}
