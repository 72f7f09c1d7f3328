package etlbench.report.chart;

import java.awt.geom.Point2D;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Time against memory on log scales.
 *
 * @param numbered whether the labels are numbers, which a list beneath explains
 */
public record Scatter(
        boolean numbered,
        int width,
        int height,
        int left,
        int top,
        int right,
        int bottom,
        List<LogScale.Tick> across,
        List<LogScale.Tick> up,
        List<Mark> marks) {
    private static final int LEFT = 44;
    private static final int TOP = 24;
    private static final int BELOW = 44;

    public record Point(String name, double seconds, double mebibytes) {
        boolean beats(Point other) {
            return seconds < other.seconds && mebibytes < other.mebibytes;
        }
    }

    /** @param unbeaten whether no other is both faster and leaner */
    record Mark(String name, double x, double y, boolean unbeaten, Labels.Label label) {}

    /** A wide drawing and a narrow one, or none without points. */
    public static List<Scatter> of(List<Point> all) {
        List<Point> points = all.stream()
                .filter(point -> point.seconds() > 0 && point.mebibytes() > 0)
                .toList();
        return points.isEmpty() ? List.of() : List.of(of(points, false, 1000, 680), of(points, true, 340, 560));
    }

    private static Scatter of(List<Point> points, boolean numbered, int width, int height) {
        Rectangle2D plot = new Rectangle2D.Double(LEFT, TOP, width - LEFT - 8, height - TOP - BELOW);
        LogScale across = LogScale.around(
                points.stream().mapToDouble(Point::seconds).summaryStatistics(), plot.getMinX(), plot.getMaxX());
        LogScale up = LogScale.around(
                points.stream().mapToDouble(Point::mebibytes).summaryStatistics(), plot.getMaxY(), plot.getMinY());
        List<Point2D> positions = points.stream()
                .<Point2D>map(point -> new Point2D.Double(across.pixel(point.seconds()), up.pixel(point.mebibytes())))
                .toList();
        List<Labels.Label> labels = new Labels(plot, positions)
                .place(IntStream.range(0, points.size())
                        .mapToObj(index -> numbered
                                ? Integer.toString(index + 1)
                                : Canvas.shorten(points.get(index).name()))
                        .toList());
        List<Mark> marks = new ArrayList<>();
        for (Point point : points) {
            Point2D at = positions.get(marks.size());
            marks.add(new Mark(
                    point.name(),
                    at.getX(),
                    at.getY(),
                    points.stream().noneMatch(other -> other.beats(point)),
                    labels.get(marks.size())));
        }
        return new Scatter(
                numbered,
                width,
                height,
                LEFT,
                TOP,
                (int) plot.getMaxX(),
                (int) plot.getMaxY(),
                across.ticks(),
                up.ticks(),
                marks);
    }
}
