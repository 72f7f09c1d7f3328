package etlbench.report;

import static java.util.Objects.requireNonNullElse;

import etlbench.progress.Units;
import etlbench.results.Crash;
import etlbench.results.Results;
import etlbench.results.Sample;
import etlbench.results.Standing;
import etlbench.results.Trial;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;

/** One benchmark's rows for {@code benchmark_report.csv}. */
final class CsvReport {
    static final int FORMAT_VERSION = 1;
    static final String RUN_COLUMN = "started_at";
    private static final String FORMULA = "(?s)\\s*[=+@-].*";

    private record Column(String name, BiFunction<Results, Figures, String> cell) {}

    private static final List<Column> COLUMNS = List.of(
            new Column("method", (results, figures) -> text(figures.method().name())),
            new Column("dataset", (results, figures) -> text(results.input().dataset())),
            new Column("duration_s", (results, figures) -> figures.seconds(Sample::median, 3)),
            new Column("image_size", (results, figures) -> figures.size().replace(" ", "")),
            new Column("peak_mem_mib", (results, figures) -> figures.medianMebibytes(Trial::peakMemoryBytes)),
            new Column(
                    "source_count",
                    (results, figures) -> figures.rows(Trial::sourceRows)
                            .orElse(results.input().rows())
                            .toString()),
            new Column(
                    "target_count",
                    (results, figures) -> figures.rows(Trial::targetRows)
                            .map(Object::toString)
                            .orElse("")),
            new Column("status", (results, figures) -> figures.method().status().toString()),
            new Column("runs", (results, figures) -> figures.runs()),
            new Column("duration_min_s", (results, figures) -> figures.seconds(Sample::least, 3)),
            new Column("duration_max_s", (results, figures) -> figures.seconds(Sample::most, 3)),
            new Column(
                    "rows_per_s",
                    (results, figures) -> figures.ranked(standing -> Math.round(standing.rowsPerSecond()))),
            new Column(
                    "ratio_to_fastest",
                    (results, figures) -> figures.ranked(standing -> Units.decimal(standing.ratioToFastest(), 2))),
            new Column("composite_rank", (results, figures) -> figures.ranked(Standing::compositeRank)),
            new Column("client_cpu_s", (results, figures) -> figures.median(Trial::clientCpuSeconds, 2)),
            new Column("source_cpu_s", (results, figures) -> figures.median(Trial::sourceCpuSeconds, 2)),
            new Column("target_cpu_s", (results, figures) -> figures.median(Trial::targetCpuSeconds, 2)),
            new Column("wal_bytes", (results, figures) -> figures.median(Trial::walBytes, 0)),
            new Column(
                    "checkpoint",
                    (results, figures) -> Objects.toString(figures.method().checkpoint(), "")),
            new Column("crash", (results, figures) -> figures.crash(Crash::verdict)),
            new Column(
                    "crash_rewritten",
                    (results, figures) -> figures.crash(
                            crash -> crash.rewritten() == null ? "" : Units.decimal(crash.rewritten(), 2))),
            new Column(
                    "easiness",
                    (results, figures) -> Objects.toString(figures.method().easiness(), "")),
            new Column(
                    "version",
                    (results, figures) ->
                            text(requireNonNullElse(figures.method().version(), ""))),
            new Column("data_origin", (results, figures) -> text(results.input().origin())),
            new Column(RUN_COLUMN, (results, figures) -> results.startedAt()),
            new Column("format_version", (results, figures) -> Integer.toString(FORMAT_VERSION)));

    private CsvReport() {}

    static List<String> header() {
        return COLUMNS.stream().map(Column::name).toList();
    }

    static List<List<String>> rows(Results results) {
        return Figures.of(results).stream()
                .map(figures -> COLUMNS.stream()
                        .map(column -> column.cell().apply(results, figures))
                        .toList())
                .toList();
    }

    /** A spreadsheet would run a cell that starts like a formula. */
    private static String text(String value) {
        return value.matches(FORMULA) ? "'" + value : value;
    }

    /** The reverse of {@link #text}. */
    static String unguarded(String cell) {
        return cell.matches("'" + FORMULA) ? cell.substring(1) : cell;
    }
}
