package etlbench.report.chart;

import java.awt.geom.Line2D;
import java.awt.geom.Point2D;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Labels the points of a plot, each where it is least in the way. */
final class Labels {
    private static final int HEIGHT = 13;
    private static final int GAP = 3;
    private static final int POINT_RADIUS = 5;
    private static final int[] DISTANCES = {8, 20, 34, 50, 70, 95, 125};
    // In degrees from the right. Beside a point reads best.
    private static final int[] DIRECTIONS = {0, 180, 90, 270, 40, 320, 140, 220, 20, 340, 160, 200, 65, 295, 115, 245};
    // What a fault costs, in pixels of distance from the point.
    private static final int COVERING = 1000;
    private static final int CROSSING = 300;
    private static final int CONFUSING = 50;
    private static final int PASSES = 4;

    /**
     * @param line from the point to the text; drawn if that is {@code far}
     * @param anchor which part of the text lies at {@code x}: its start, middle or end
     */
    record Label(
            String text, double x, double y, double textY, String anchor, boolean far, Rectangle2D box, Line2D line) {}

    private final Rectangle2D plot;
    private final List<Point2D> points;
    private final List<Label> placed = new ArrayList<>();

    Labels(Rectangle2D plot, List<Point2D> points) {
        this.plot = plot;
        this.points = points;
    }

    /** One for each point. The first pass places them in turn, and later ones move each among all the others. */
    List<Label> place(List<String> texts) {
        for (int pass = 0; pass < PASSES; pass++) {
            for (int index = 0; index < points.size(); index++) {
                if (pass > 0) {
                    placed.remove(index);
                }
                placed.add(index, best(texts.get(index), points.get(index)));
            }
        }
        return placed;
    }

    private Label best(String text, Point2D point) {
        return IntStream.of(DISTANCES)
                .boxed()
                .flatMap(distance ->
                        IntStream.of(DIRECTIONS).mapToObj(direction -> label(text, point, distance, direction)))
                .min(Comparator.comparingLong(label -> cost(label, point)))
                .orElseThrow();
    }

    private long cost(Label label, Point2D own) {
        long cost = Math.round(own.distance(label.x, label.y)) + (plot.contains(label.box) ? 0 : COVERING);
        for (Label other : placed) {
            cost += other.box.intersects(label.box) ? COVERING : 0;
            cost += label.line.intersects(other.box) || other.line.intersects(label.box) ? CROSSING : 0;
        }
        for (Point2D other : points) {
            if (!other.equals(own)) {
                cost += label.box.intersects(around(other, POINT_RADIUS)) ? COVERING : 0;
                // It would be taken for the other point's.
                cost += label.box.intersects(around(other, 2 * POINT_RADIUS)) ? CONFUSING / 3 : 0;
                cost += other.distance(own) > label.line.ptSegDist(other) && label.line.ptSegDist(other) < POINT_RADIUS
                        ? CONFUSING
                        : 0;
            }
        }
        return cost;
    }

    private static Rectangle2D around(Point2D point, int radius) {
        return new Rectangle2D.Double(point.getX() - radius, point.getY() - radius, 2 * radius, 2 * radius);
    }

    private static Label label(String text, Point2D point, int distance, int direction) {
        double cosine = Math.cos(Math.toRadians(direction));
        double sine = Math.sin(Math.toRadians(direction));
        double x = Canvas.round(point.getX() + distance * cosine);
        double y = Canvas.round(point.getY() - distance * sine);
        int side = (int) Math.signum(Canvas.round(cosine));
        double middle = Canvas.round(y - sine * HEIGHT / 2);
        int width = Canvas.width(text) + GAP;
        return new Label(
                text,
                x,
                y,
                middle,
                List.of("end", "middle", "start").get(side + 1),
                distance > DISTANCES[0],
                new Rectangle2D.Double(x + (side - 1) * width / 2.0, middle - HEIGHT / 2.0, width, HEIGHT),
                new Line2D.Double(point.getX(), point.getY(), x, y));
    }
}
