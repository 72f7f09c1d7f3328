package etlbench.job.sql;

import etlbench.progress.Progress;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Where a transfer may commit. A killed job continues from the destination's key alone, so every commit must hold all
 * the rows up to some key and none beyond it.
 *
 * @param rows how many a transaction holds before it may end
 * @param key a field whose equal values stay in one transaction
 * @param order an ORDER BY clause for the query, or nothing
 * @param binaryKey whether keys can be told apart in COPY's binary form
 */
record CommitPlan(long rows, OptionalInt key, String order, boolean binaryKey) {
    private static final CommitPlan ONCE = new CommitPlan(Long.MAX_VALUE, OptionalInt.empty(), "", true);
    // Values of these types are equal exactly when their bytes are.
    private static final Set<String> PLAIN_KEYS =
            Set.of("smallint", "integer", "bigint", "date", "timestamp without time zone", Field.INSTANT, "uuid");
    private static final Pattern HIGHEST = Pattern.compile("(?i)\\bmax\\s*\\(");
    private static final Pattern LOWEST = Pattern.compile("(?i)\\bmin\\s*\\(");

    static CommitPlan of(JobFile job, Store source, Store destination, List<Field> fields, Progress progress) {
        if (job.commit() == 0 || job.destination().type() == JobFile.Type.CSV) {
            return ONCE;
        }
        Database target = (Database) destination;
        Optional<InsertStart> insert =
                InsertStart.parse(target.parse(job.destination().data().text()).bind("$1"));
        if (!(source instanceof Database database)
                || job.destination().key().isEmpty()
                || !database.parse(job.source().data().text()).usesKey()) {
            return insert.isPresent()
                            && job.destination().pre().stream()
                                    .anyMatch(step -> insert.get()
                                            .isEmptiedBy(
                                                    target.parse(step.text()).uncommented()))
                    ? new CommitPlan(job.commit(), OptionalInt.empty(), "", true)
                    : once("The job is not incremental and does not empty its table in pre", progress);
        }
        QueryText query = database.parse(job.source().data().text());
        OptionalInt key = job.source()
                .key()
                .map(column -> query.selected().position(column.text(), fields))
                .orElse(OptionalInt.empty());
        if (key.isEmpty()) {
            return once("source.key names no column of the query", progress);
        }
        QueryText reached = target.parse(job.destination().key().get().text());
        // A mark that a post step keeps in another table does not move with each commit.
        if (insert.isEmpty() || !reached.names(InsertStart.unquoted(insert.get().table()))) {
            return once("destination.key does not read the table that the rows go to", progress);
        }
        // A query for a window has the key on both sides, so the destination's is the better witness.
        boolean byDestination = reached.holds(HIGHEST) != reached.holds(LOWEST);
        if (!byDestination && query.holds(QueryText.ABOVE_KEY) == query.holds(QueryText.BELOW_KEY)) {
            return once("destination.key is neither a max() nor a min()", progress);
        }
        boolean descends = byDestination ? reached.holds(LOWEST) : query.holds(QueryText.BELOW_KEY);
        return new CommitPlan(
                job.commit(),
                key,
                " ORDER BY " + (key.getAsInt() + 1) + (descends ? " DESC" : ""),
                PLAIN_KEYS.contains(fields.get(key.getAsInt()).type()));
    }

    private static CommitPlan once(String reason, Progress progress) {
        progress.note(reason + ", so a killed job could not tell where to continue. All rows go in one transaction.");
        return ONCE;
    }
}
