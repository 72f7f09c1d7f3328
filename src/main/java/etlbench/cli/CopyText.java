package etlbench.cli;

import static java.util.stream.Collectors.joining;

import etlbench.copy.CopyRequest;
import etlbench.copy.Plan;
import etlbench.copy.Summary;
import etlbench.postgres.Column;
import etlbench.postgres.Endpoint;
import etlbench.postgres.TableName;
import etlbench.progress.Units;
import etlbench.report.TextTable;
import etlbench.sink.CopyFormat;
import etlbench.verify.LargeObjects;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What {@code bench copy} prints. */
final class CopyText {
    private CopyText() {}

    static String plan(Plan plan) {
        TextTable table = new TextTable(Set.of(0, 1, 3), "Table", "Action", "Size", "Format", "Rows so far", "Left");
        for (Plan.Entry entry : plan.tables()) {
            table.add(
                    entry.pair().targetName().toString(),
                    entry.action().toString(),
                    Units.bytes((double) entry.pair().source().bytes()),
                    entry.format() == CopyFormat.BINARY ? "binary" : "text",
                    Units.count(entry.rowsSoFar()),
                    Units.bytes((double) entry.bytesLeft()));
        }
        long objects = plan.changes().steps().stream()
                .filter(step -> step.undo() != null)
                .count();
        LargeObjects large = plan.largeObjects();
        return (plan.resumes() ? resuming(plan) + "\n\n" : "") + table + "\n"
                + Units.count(plan.tables().size(), "table") + ", " + Units.bytes((double) bytesLeft(plan))
                + " to read, with " + Units.count(plan.jobs(), "worker") + ".\n"
                + (objects == 0 ? "" : Units.count(objects, "object") + " to create.\n")
                + (large.areEqual()
                        ? ""
                        : Units.count(
                                        (long) large.missing().size()
                                                + large.changed().size(),
                                        "large object") + " to send, and "
                                + large.extra().size() + " to delete.\n")
                + plan.changes().redefinitions().stream()
                        .map(object -> "It would change " + object + ".\n")
                        .collect(joining())
                + plan.changes().removals().stream()
                        .map(object -> "It would drop " + object + ".\n")
                        .collect(joining())
                + (plan.moreDisk() == 0 ? "" : moreDisk(plan) + "\n")
                + leftToSql(plan.leftToSql())
                + notes(plan.notes().stream()
                        .map(note -> note.replaceFirst(" (was|were) (left behind|created)", " would be $2"))
                        .toList())
                + "This was a dry run: nothing was changed.\n";
    }

    static String resuming(Plan plan) {
        long bytes = plan.tables().stream()
                .mapToLong(entry -> entry.pair().source().bytes())
                .sum();
        return "An earlier copy stopped at " + (bytes == 0 ? 100 : 100 - 100 * bytesLeft(plan) / bytes) + "%, with "
                + Units.count(
                        plan.tables().stream().mapToLong(Plan.Entry::rowsSoFar).sum(), "row")
                + " in the target. This command resumes it.";
    }

    static String warning(Plan plan, CopyRequest request) {
        Endpoint target = request.endpoints().target();
        int largeObjects = plan.largeObjects().changed().size()
                + plan.largeObjects().extra().size();
        return "This changes data in the database " + target.database() + " on " + target.address() + ":"
                + plan.tablesThat(Plan.Action::destroys).stream()
                        .map(entry -> "\n  " + entry.pair().targetName() + ": " + entry.action() + loss(entry, request))
                        .collect(joining())
                + (largeObjects == 0 ? "" : "\n  " + Units.count(largeObjects, "large object") + ": replace or delete")
                + plan.changes().redefinitions().stream()
                        .map(object -> "\n  " + object + ": change")
                        .collect(joining())
                + plan.changes().removals().stream()
                        .map(object -> "\n  " + object + ": drop")
                        .collect(joining())
                + (plan.moreDisk() == 0 ? "" : "\n" + moreDisk(plan));
    }

    private static String moreDisk(Plan plan) {
        return "The old rows stay until the new ones are all there, which takes up to "
                + Units.bytes((double) plan.moreDisk()) + " more disk on the target.";
    }

    private static String loss(Plan.Entry entry, CopyRequest request) {
        if (entry.action() == Plan.Action.REPLACE_TABLE) {
            return "; its own indexes" + (request.keepAccess() ? ", owner, grants" : "")
                    + " and place in publications go with it";
        }
        List<String> own = Column.names(entry.pair().extraColumns());
        // A mirror detaches such a partition, or lists it among the drops.
        List<String> partitions = request.mode().mirrors()
                ? List.of()
                : entry.pair().extraPartitions().stream()
                        .map(TableName::toString)
                        .toList();
        return (partitions.isEmpty()
                        ? ""
                        : "; that includes the rows of the partitions that only the target has: "
                                + String.join(", ", partitions))
                + (own.isEmpty()
                        ? ""
                        : "; rows that are replaced whole lose their values in " + String.join(", ", own));
    }

    static String summary(Summary summary, CopyRequest.Reader reader, double seconds) {
        String tables = Units.count(summary.tables(), "table");
        String sequences = summary.sequencesAdvanced() == 0
                ? ""
                : "Advanced " + Units.count(summary.sequencesAdvanced(), "sequence") + ".\n";
        String work = !summary.changed()
                ? ""
                : "Sent " + Units.count(summary.rowsSent(), "row") + " (" + Units.bytes((double) summary.bytesSent())
                        + ") for " + tables + " in " + Units.seconds(seconds) + ".\n"
                        + (reader == CopyRequest.Reader.PAGES ? readers(summary) : "");
        return work
                + sequences
                + notes(summary.notes())
                + summary.differences().stream()
                        .map(line -> "Differs: " + line + "\n")
                        .collect(joining())
                + verdict(summary, tables) + "\n";
    }

    private static String verdict(Summary summary, String tables) {
        if (summary.verifiedTables() < summary.tables()) {
            return "Not verified, as --no-verify asks. bench verify can compare them later.";
        }
        if (!summary.differences().isEmpty()) {
            return "The rows of " + tables + " equal one snapshot of the source, but the definitions do not: "
                    + Units.count(summary.differences().size(), "difference") + ", named above.";
        }
        return summary.changed()
                ? "Verified: the target equals one snapshot of the source."
                : "Verified: the target already equals the source in " + tables + ". No row was changed.";
    }

    private static String readers(Summary summary) {
        long throughSql = summary.rowsSent() - summary.rowsFromPages();
        boolean puzzling =
                throughSql > summary.rowsFromPages() && summary.leftToSql().isEmpty();
        return "Decoded " + Units.count(summary.rowsFromPages(), "row") + " from pages, and read "
                + Units.count(throughSql) + " through SQL.\n"
                + (puzzling
                        ? "A page is decoded only if it was vacuumed since its last change, and holds no compressed or TOASTed value.\n"
                        : "")
                + leftToSql(summary.leftToSql());
    }

    private static String leftToSql(Map<String, List<TableName>> byReason) {
        StringBuilder lines = new StringBuilder();
        byReason.forEach((reason, tables) -> lines.append("Through SQL, since " + reason + ": " + tables.get(0)
                + (tables.size() == 1 ? "" : " and " + Units.count(tables.size() - 1, "other table")) + ".\n"));
        return lines.toString();
    }

    static String notes(List<String> notes) {
        return notes.stream().map(note -> "Note: " + note + ".\n").collect(joining());
    }

    private static long bytesLeft(Plan plan) {
        return plan.tables().stream().mapToLong(Plan.Entry::bytesLeft).sum();
    }
}
