package etlbench.report;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import etlbench.progress.Units;
import etlbench.report.Grid.Cell;
import etlbench.report.Grid.Column;
import etlbench.results.Crash;
import etlbench.results.Results;
import etlbench.results.Standing;
import etlbench.results.Status;
import etlbench.results.Trial;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The tables that have a row for each method. */
final class MethodGrids {
    private static final int MOST_NOTES = 2;

    private static final Column<Figures> METHOD =
            new Column<>("Method", figures -> Cell.of(figures.method().name()));
    private static final Column<Figures> CHECKPOINT = new Column<>(
            "Claims a checkpoint",
            figures -> Cell.of(Optional.ofNullable(figures.method().checkpoint())
                    .map(claim -> claim ? "yes" : "no")
                    .orElse("")));
    private static final Column<Figures> CRASH = new Column<>(
            "After a kill", figures -> Cell.of(figures.crash(Crash::verdict)).with(figures.crash(Crash::detail)));

    private MethodGrids() {}

    static Grid ranking(Results results) {
        return Grid.of(
                Figures.of(results),
                List.of(
                        METHOD,
                        new Column<>(
                                "Seconds",
                                figures -> Cell.of(
                                                figures.method().median(Trial::seconds),
                                                seconds -> Units.decimal(seconds, 2))
                                        .with(figures.range())),
                        new Column<>(
                                "To fastest",
                                figures -> Cell.of(
                                        figures.standing()
                                                .map(Standing::ratioToFastest)
                                                .filter(Double::isFinite),
                                        Figures::ratio)),
                        new Column<>(
                                "Peak MiB",
                                figures ->
                                        Cell.of(figures.method().median(Trial::peakMemoryBytes), Figures::mebibytes)),
                        new Column<>("Installed", figures -> Cell.of(figures.installedBytes(), Units::bytes)),
                        new Column<>(
                                "Composite",
                                figures ->
                                        Cell.of(figures.standing().map(Standing::compositeRank), MethodGrids::whole)),
                        new Column<>(
                                "Easiness",
                                figures -> Cell.of(
                                        Optional.ofNullable(figures.method().easiness()), MethodGrids::whole)),
                        CHECKPOINT,
                        CRASH,
                        new Column<>("Status", MethodGrids::status)));
    }

    static Grid crashes(Results results) {
        return Grid.of(
                Figures.of(results).stream()
                        .filter(figures -> figures.method().crash() != null)
                        .toList(),
                List.of(METHOD, CHECKPOINT, CRASH));
    }

    static Grid versions(Results results) {
        return Grid.of(
                Figures.of(results),
                List.of(
                        METHOD,
                        new Column<>(
                                "Version",
                                figures -> Cell.of(
                                        requireNonNullElse(figures.method().version(), ""))),
                        new Column<>(
                                "Requires",
                                figures -> Cell.of(
                                        String.join(", ", figures.method().needs()))),
                        new Column<>(
                                "What it does",
                                figures -> Cell.of(figures.method().description()))));
    }

    private static Cell status(Figures figures) {
        Status status = figures.method().status();
        Stream<String> notes = status.failed() ? figures.notes().stream().limit(MOST_NOTES) : Stream.empty();
        return Cell.of(status.kind().name())
                .with(Stream.concat(Stream.of(status.reason()), notes)
                        .filter(part -> !part.isEmpty())
                        .collect(joining("; ")));
    }

    private static String whole(double number) {
        return Units.decimal(number, 0);
    }
}
