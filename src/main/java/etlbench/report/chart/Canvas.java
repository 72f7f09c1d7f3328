package etlbench.report.chart;

/** What every chart needs in order to place text and shapes. */
final class Canvas {
    private static final int LONGEST_NAME = 25;
    // Of an average letter or digit at 12 pixels, in the widest of the usual sans-serif fonts.
    private static final double LETTER_PIXELS = 6.5;

    private Canvas() {}

    static int width(String text) {
        return (int) Math.ceil(text.length() * LETTER_PIXELS);
    }

    static String shorten(String name) {
        return name.codePointCount(0, name.length()) <= LONGEST_NAME
                ? name
                : name.substring(0, name.offsetByCodePoints(0, LONGEST_NAME - 1)) + "…";
    }

    static double round(double coordinate) {
        return Math.round(coordinate * 100) / 100.0;
    }
}
