package etlbench.copy;

import static java.util.stream.Collectors.joining;

import etlbench.failure.Failure;
import etlbench.postgres.TableName;
import etlbench.verify.TablePair;
import java.util.List;

/** Stops a running copy when the target's rows are not what it expects. */
final class RowGuards {
    private RowGuards() {}

    /** Before a job takes tables for its own, it looks once more that nobody has written to them. */
    static void requireEmpty(Survey survey, List<TablePair> pairs) {
        survey.withTargetRows(pairs).stream().findFirst().ifPresent(table -> {
            throw rowsAppeared(table);
        });
    }

    static Failure rowsAppeared(TableName table) {
        return Failure.failed("Rows that the copy did not write have just appeared in " + table + " on the target.");
    }

    /** @param differing the tables whose digests are not the source's */
    static void requireEqual(List<TableName> differing) {
        if (!differing.isEmpty()) {
            throw Failure.failed(
                    "Verification failed: the rows that arrived differ from the source's in " + names(differing) + ".");
        }
    }

    static String names(List<TableName> tables) {
        return tables.stream().map(TableName::toString).collect(joining(", "));
    }
}
