package etlbench.cli;

import static java.util.stream.Collectors.joining;

import etlbench.progress.Units;
import etlbench.verify.Selection;
import etlbench.verify.Verification;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description =
                "Compare the rows and definitions of two databases, and name what differs. Exits with 1 on a difference.",
        footer = "  bench verify --source postgresql://reader@old/shop --target postgresql://reader@new/shop")
final class VerifyCommand implements Callable<Integer> {
    @Mixin
    private ConnectionOptions connections;

    @Mixin
    private SelectionOptions selection;

    @Option(
            names = "--rows-only",
            description = "Compare only the rows of tables: no definitions, sequences or large objects.")
    private boolean rowsOnly;

    @Option(names = "--no-owner", description = "Do not compare owners and grants.")
    private boolean noOwner;

    @Option(
            names = "--show-rows",
            description = "Print the values of the rows that differ, not only their keys or positions.")
    private boolean showRows;

    @Override
    public Integer call() {
        Selection selected = selection.selection();
        Verification.Findings findings = new Verification(
                        connections.both(), selected, selection.jobs(), rowsOnly, showRows, !noOwner)
                .run(Terminal.STDERR);
        List<String> differences = findings.differences();
        String compared = Units.count(findings.rows(), "row") + " in " + Units.count(findings.tables(), "table");
        Terminal.STDERR.result(
                differences.stream().map(difference -> difference + "\n").collect(joining())
                        + CopyText.notes(findings.notes())
                        + (differences.isEmpty()
                                ? "Equal: " + compared
                                : "Not equal: " + Units.count(differences.size(), "difference") + ", after comparing "
                                        + compared)
                        + ".\n");
        return differences.isEmpty() ? Main.DONE : Main.FAILED;
    }
}
