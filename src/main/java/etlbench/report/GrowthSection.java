package etlbench.report;

import static java.util.Objects.requireNonNullElse;

import etlbench.progress.Units;
import etlbench.report.Grid.Cell;
import etlbench.report.Grid.Column;
import etlbench.report.chart.BarChart;
import etlbench.results.Growth;
import etlbench.results.MethodResult;
import etlbench.results.Results;
import etlbench.results.Sample;
import etlbench.results.Status;
import etlbench.results.Trial;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How time and memory grow with the rows, and what they may come to at a size that nobody measured. */
record GrowthSection(String title, String note, List<BarChart> charts, Grid grid) {
    private static final double MILLION = 1e6;

    static GrowthSection of(Growth growth, String place, Overview.Forecast forecast) {
        List<String> methods = growth.methods();
        List<Column<String>> columns = new ArrayList<>(List.of(new Column<>("Method", Cell::of)));
        String note = "For an estimate at another size, run bench report with --rows.";
        if (forecast.rows() != null) {
            long rows = forecast.rows();
            long limit = requireNonNullElse(
                    forecast.memoryBytes(), growth.largest().limits().memoryBytes());
            columns.addAll(estimates(growth, rows, limit));
            note = "The estimates for " + Units.count(rows, "row")
                    + " are not measurements. Each follows a straight line through"
                    + " the two nearest sizes, of which the largest has "
                    + Units.count(growth.largest().input().rows(), "row") + ". "
                    + (limit > 0
                            ? "A method fits if it holds at most " + Units.bytes((double) limit) + "."
                            : "Pass --memory-limit to see which would fit.");
        }
        for (Results size : growth.sizes()) {
            columns.add(new Column<>(
                    "Time, " + size.input().dataset(),
                    method -> size.method(method)
                            .filter(MethodResult::wasTried)
                            .map(result -> result.status().equals(Status.PASS)
                                    ? Cell.of(result.median(Trial::seconds), Figures::duration)
                                    : new Cell(
                                            result.status().kind().name(),
                                            result.status().reason(),
                                            Double.toString(Double.MAX_VALUE)))
                            .orElse(Cell.EMPTY)));
        }
        for (Results size : growth.sizes()) {
            columns.add(new Column<>(
                    "Memory, " + size.input().dataset(),
                    method -> Cell.of(
                            size.method(method)
                                    .flatMap(result -> result.passed(Trial::peakMemoryBytes))
                                    .map(Sample::median),
                            Units::bytes)));
        }
        return new GrowthSection(
                "Growth from " + growth.sizes().get(0).input().dataset() + " to "
                        + growth.largest().input().dataset() + place,
                note,
                List.of(
                        slopes(growth, "Time for each further million rows", Trial::seconds, Figures::duration),
                        slopes(growth, "Memory for each further million rows", Trial::peakMemoryBytes, Units::bytes)),
                Grid.of(methods, columns));
    }

    private static List<Column<String>> estimates(Growth growth, long rows, long limit) {
        return List.of(
                // Time that did not rise was all start-up, and says nothing of a larger size.
                new Column<>(
                        "Estimated time",
                        method -> Cell.of(
                                growth.trend(method, Trial::seconds, rows)
                                        .filter(trend -> trend.rises() || rows <= trend.highRows())
                                        .map(trend -> trend.at(rows)),
                                GrowthSection::roughly)),
                new Column<>(
                        "Estimated memory",
                        method -> Cell.of(
                                growth.trend(method, Trial::peakMemoryBytes, rows)
                                        .map(trend -> trend.at(rows)),
                                bytes -> "about " + Units.bytes(bytes))),
                new Column<>(
                        "Fits",
                        method -> Cell.of(
                                limit == 0
                                        ? ""
                                        : growth.outgrows(method, rows, limit)
                                                ? "WOULD NOT FIT"
                                                : growth.trend(method, Trial::peakMemoryBytes, rows)
                                                                .isPresent()
                                                        ? "yes"
                                                        : "unknown")));
    }

    private static String roughly(double seconds) {
        return "about "
                + (seconds < 120
                        ? Units.seconds(seconds)
                        : seconds < 7200 ? Math.round(seconds / 60) + " min" : Units.decimal(seconds / 3600, 1) + " h");
    }

    private static BarChart slopes(
            Growth growth, String title, Function<Trial, @Nullable Number> figure, Function<Double, String> format) {
        List<BarChart.Bar> bars = growth.methods().stream()
                .flatMap(method -> growth.trend(method, figure, Long.MAX_VALUE).stream()
                        .map(trend -> BarChart.Bar.of(
                                method,
                                trend.perRow() * MILLION,
                                value -> value == 0 ? "no growth" : format.apply(value))))
                .toList();
        return BarChart.of(
                title, "Between the two largest sizes at which a method passed. Shorter is better.", List.of(), bars);
    }
}
