package etlbench.dataset;

import etlbench.postgres.Session;
import etlbench.progress.Progress;
import etlbench.progress.Units;

/**
 * Rows that the server computes from their numbers, so that they are the same each time.
 *
 * @param insert SQL for the rows numbered {@code :first} to {@code :last} of {@code :rows}
 */
record GeneratedRows(String insert, long rows, long batchRows) implements Dataset.Contents {
    @Override
    public String origin() {
        return "generated";
    }

    @Override
    public void fill(Session source, Progress progress) {
        for (long first = 1; first <= rows; first += batchRows) {
            progress.status("Seeding: " + Units.count(first - 1) + " of " + Units.count(rows, "row"));
            source.execute(insert.replace(":first", first + "::int8")
                    .replace(":last", Long.toString(Math.min(rows, first + batchRows - 1)))
                    .replace(":rows", Long.toString(rows)));
        }
    }
}
