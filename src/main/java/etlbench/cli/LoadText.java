package etlbench.cli;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import etlbench.load.LoadSummary;
import etlbench.progress.Units;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** What {@code bench load} prints when it ends. */
final class LoadText {
    private static final int MOST_LINES = 10;

    private LoadText() {}

    static String summary(LoadSummary summary, Optional<Path> rejects, double seconds) {
        StringBuilder text = new StringBuilder();
        summary.loaded().stream()
                .collect(groupingBy(LoadSummary.Entry::table, LinkedHashMap::new, Collectors.toList()))
                .forEach((table, entries) -> text.append("Loaded "
                        + Units.count(
                                entries.stream()
                                        .mapToLong(LoadSummary.Entry::rows)
                                        .sum(),
                                "row") + " from "
                        + (entries.size() == 1 ? entries.get(0).name() : Units.count(entries.size(), "file")) + " into "
                        + table + ".\n"));
        List<LoadSummary.Entry> skipped =
                summary.entries().stream().filter(LoadSummary.Entry::skipped).toList();
        if (!skipped.isEmpty()) {
            text.append("Skipped " + Units.count(skipped.size(), "file") + " whose content is already loaded:\n")
                    .append(list(skipped.stream()
                            .map(entry -> entry.name()
                                    + (entry.rejected() == 0
                                            ? ""
                                            : ", but for " + Units.count(entry.rejected(), "rejected record")))
                            .toList()));
        }
        if (summary.rejected() > 0) {
            text.append("Rejected " + Units.count(summary.rejected(), "record") + "; " + rejects.orElseThrow()
                    + " has the reasons. To finish, load the mended records from a file of their own.\n");
        }
        if (!summary.notes().isEmpty()) {
            text.append("Notes:\n").append(list(summary.notes()));
        }
        return text + "Took " + Units.seconds(seconds) + ".\n";
    }

    private static String list(List<String> lines) {
        return lines.stream()
                        .limit(MOST_LINES)
                        .map(line -> "  - " + line + "\n")
                        .collect(joining())
                + (lines.size() > MOST_LINES ? "  - and " + Units.count(lines.size() - MOST_LINES) + " more\n" : "");
    }
}
