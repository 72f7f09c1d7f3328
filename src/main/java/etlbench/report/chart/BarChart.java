package etlbench.report.chart;

import etlbench.results.Sample;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Horizontal bars, shortest first. Lengths are percentages of whatever width there is, so text keeps its size on a phone.
 *
 * @param nameWidth the pixels to the left of the bars, and {@code labelWidth} those to the right
 */
public record BarChart(
        String title, String note, List<Key> legend, List<Row> rows, int nameWidth, int labelWidth, int height) {
    private static final int ROW_HEIGHT = 20;
    private static final int LEGEND_HEIGHT = 26;
    private static final int KEY_WIDTH = 104;
    private static final int IMAGE_WIDTH = 720;
    private static final int IMAGE_MARGIN = 20;
    private static final int IMAGE_HEADING = 84;
    private static final double OUTLYING = 3;

    /**
     * @param parts laid end to end
     * @param range of the runs, where there were several
     * @param hint shown when the pointer rests on it
     */
    public record Bar(
            String name, List<Double> parts, @Nullable Sample range, String label, String hint) {
        public static Bar of(String name, double value, Function<Double, String> format) {
            return new Bar(name, List.of(value), null, format.apply(value), format.apply(value));
        }

        double total() {
            return parts.stream().mapToDouble(Double::doubleValue).sum();
        }

        double reach() {
            return range == null ? total() : range.most();
        }
    }

    record Key(String name, int fill, int x) {}

    /** Percentages from the left. */
    record Span(int fill, double from, double to, double width) {
        static Span of(int fill, double from, double to) {
            return new Span(fill, Canvas.round(from), Canvas.round(to), Canvas.round(to - from));
        }
    }

    /** @param cut whether the bar is too long for the scale, and drawn with a break */
    record Row(
            String name,
            String shortName,
            int y,
            List<Span> parts,
            @Nullable Span range,
            boolean cut,
            double end,
            String label,
            String hint) {}

    /** @param legend the names of the bars' parts, if they have several */
    public static BarChart of(String title, String note, List<String> legend, List<Bar> unsorted) {
        // Bars of shares are all as long, and keep their order whatever the last digit of the sum.
        List<Bar> bars = unsorted.stream()
                .sorted(Comparator.comparing(bar -> (float) bar.total()))
                .toList();
        double scale = scale(bars);
        int top = legend.isEmpty() || bars.isEmpty() ? 0 : LEGEND_HEIGHT;
        List<Row> rows = IntStream.range(0, bars.size())
                .mapToObj(index -> row(bars.get(index), scale, top + index * ROW_HEIGHT))
                .toList();
        int nameWidth = 10 + widest(rows, Row::shortName);
        return new BarChart(
                title,
                rows.isEmpty()
                        ? "No method that passed has this figure."
                        : note + (rows.stream().anyMatch(Row::cut) ? " A broken bar is not to scale." : ""),
                IntStream.range(0, top == 0 ? 0 : legend.size())
                        .mapToObj(fill -> new Key(legend.get(fill), fill, fill * KEY_WIDTH - nameWidth))
                        .toList(),
                rows,
                nameWidth,
                8 + widest(rows, Row::label),
                top + rows.size() * ROW_HEIGHT);
    }

    /** The value at full width. A few bars far beyond the rest would flatten those, and are then left out of it. */
    private static double scale(List<Bar> sorted) {
        double upperQuartile =
                sorted.isEmpty() ? 0 : sorted.get(sorted.size() * 3 / 4).total();
        double longest = sorted.stream().mapToDouble(Bar::reach).max().orElse(0);
        double longestUsual = sorted.stream()
                .filter(bar -> bar.total() <= OUTLYING * upperQuartile)
                .mapToDouble(Bar::reach)
                .max()
                .orElse(0);
        // A broken bar must still be the longest. Any scale will do for bars of no length.
        return longestUsual > 0 && longest > OUTLYING * longestUsual ? longestUsual * 1.2 : longest > 0 ? longest : 1;
    }

    private static Row row(Bar bar, double scale, int y) {
        boolean cut = bar.total() > scale;
        double percent = 100 / Math.max(scale, bar.total());
        List<Span> parts = new ArrayList<>();
        double end = 0;
        for (double part : bar.parts()) {
            parts.add(Span.of(parts.size(), end, end + part * percent));
            end += part * percent;
        }
        Span range = bar.range() == null || cut
                ? null
                : Span.of(
                        0,
                        bar.range().least() * percent,
                        Math.min(100, bar.range().most() * percent));
        return new Row(
                bar.name(),
                Canvas.shorten(bar.name()),
                y,
                parts,
                range,
                cut,
                range == null ? Canvas.round(end) : range.to(),
                bar.label(),
                bar.hint());
    }

    private static int widest(List<Row> rows, Function<Row, String> text) {
        return rows.stream().map(text).mapToInt(Canvas::width).max().orElse(0);
    }

    /** Where the bars lie in an image file of their own. */
    record Frame(int width, int height, int left, int top, int plotWidth) {}

    Frame frame() {
        return new Frame(
                IMAGE_WIDTH,
                IMAGE_HEADING + height + IMAGE_MARGIN,
                IMAGE_MARGIN + nameWidth,
                IMAGE_HEADING,
                IMAGE_WIDTH - 2 * IMAGE_MARGIN - nameWidth - labelWidth);
    }
}
