package etlbench.report.chart;

import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.List;

/**
 * Time against memory on log scales, with a label for each point that covers no other.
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
    private static final int POINT_RADIUS = 5;
    private static final int LABEL_HEIGHT = 13;
    private static final int[] LABEL_DISTANCES = {8, 20, 34, 50, 70, 95};
    // In degrees from the right. Beside a point reads best.
    private static final int[] LABEL_DIRECTIONS = {
        0, 180, 90, 270, 40, 320, 140, 220, 20, 340, 160, 200, 65, 295, 115, 245
    };

    public record Point(String name, double seconds, double mebibytes) {
        boolean beats(Point other) {
            return seconds < other.seconds && mebibytes < other.mebibytes;
        }
    }

    /**
     * @param x where a line from the point would meet it
     * @param anchor which part of the text lies at {@code x}: its start, middle or end
     */
    record Label(String text, double x, double y, double textY, String anchor, boolean far, Rectangle2D box) {}

    /** @param unbeaten whether no other is both faster and leaner */
    record Mark(String name, double x, double y, boolean unbeaten, Label label) {}

    /** A wide drawing and a narrow one, or none without points. */
    public static List<Scatter> of(List<Point> all) {
        List<Point> points = all.stream()
                .filter(point -> point.seconds() > 0 && point.mebibytes() > 0)
                .toList();
        return points.isEmpty() ? List.of() : List.of(of(points, false, 1000, 560), of(points, true, 340, 440));
    }

    private static Scatter of(List<Point> points, boolean numbered, int width, int height) {
        Rectangle2D plot = new Rectangle2D.Double(LEFT, TOP, width - LEFT - 8, height - TOP - BELOW);
        LogScale across = LogScale.around(
                points.stream().mapToDouble(Point::seconds).summaryStatistics(), plot.getMinX(), plot.getMaxX());
        LogScale up = LogScale.around(
                points.stream().mapToDouble(Point::mebibytes).summaryStatistics(), plot.getMaxY(), plot.getMinY());
        List<Rectangle2D> taken = new ArrayList<>();
        for (Point point : points) {
            taken.add(new Rectangle2D.Double(
                    across.pixel(point.seconds()) - POINT_RADIUS,
                    up.pixel(point.mebibytes()) - POINT_RADIUS,
                    2 * POINT_RADIUS,
                    2 * POINT_RADIUS));
        }
        List<Mark> marks = new ArrayList<>();
        for (Point point : points) {
            double x = across.pixel(point.seconds());
            double y = up.pixel(point.mebibytes());
            Label label = place(
                    numbered ? Integer.toString(marks.size() + 1) : Canvas.shorten(point.name()), x, y, plot, taken);
            taken.add(label.box());
            marks.add(new Mark(point.name(), x, y, points.stream().noneMatch(other -> other.beats(point)), label));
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

    /** The nearest free place. */
    private static Label place(String text, double x, double y, Rectangle2D plot, List<Rectangle2D> taken) {
        for (int distance : LABEL_DISTANCES) {
            for (int direction : LABEL_DIRECTIONS) {
                Label label = label(text, x, y, distance, direction);
                if (plot.contains(label.box()) && taken.stream().noneMatch(label.box()::intersects)) {
                    return label;
                }
            }
        }
        return label(text, x, y, LABEL_DISTANCES[0], 0);
    }

    private static Label label(String text, double pointX, double pointY, int distance, int direction) {
        double cosine = Math.cos(Math.toRadians(direction));
        double sine = Math.sin(Math.toRadians(direction));
        double x = Canvas.round(pointX + distance * cosine);
        double y = Canvas.round(pointY - distance * sine);
        int side = (int) Math.signum(Canvas.round(cosine));
        double middle = y - sine * LABEL_HEIGHT / 2;
        int width = Canvas.width(text);
        return new Label(
                text,
                x,
                y,
                Canvas.round(middle),
                List.of("end", "middle", "start").get(side + 1),
                distance > LABEL_DISTANCES[0],
                new Rectangle2D.Double(x + (side - 1) * width / 2.0, middle - LABEL_HEIGHT / 2.0, width, LABEL_HEIGHT));
    }
}
