package etlbench.job.sql;

import etlbench.progress.Progress;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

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
        if (!(source instanceof Database database)) {
            return new CommitPlan(job.commit(), OptionalInt.empty(), "", true);
        }
        QueryText query = database.parse(job.source().data().text());
        OptionalInt key = job.source()
                .key()
                .map(column -> position(fields, column.text()))
                .orElse(OptionalInt.empty());
        boolean binaryKey =
                key.isEmpty() || PLAIN_KEYS.contains(fields.get(key.getAsInt()).type());
        if (job.destination().key().isEmpty() || !query.usesKey()) {
            return new CommitPlan(job.commit(), key, "", binaryKey);
        }
        if (key.isEmpty()) {
            return once("source.key names no column of the query", progress);
        }
        Database target = (Database) destination;
        QueryText reached = target.parse(job.destination().key().get().text());
        // A mark that a post step keeps in another table does not move with each commit.
        if (InsertStart.parse(target.parse(job.destination().data().text()).bind("$1"))
                .filter(insert -> !reached.names(InsertStart.unquoted(insert.table())))
                .isPresent()) {
            return once("destination.key does not read the table that the rows go to", progress);
        }
        // A query for a window has the key on both sides, so the destination's is the better witness.
        boolean byDestination = reached.holds(HIGHEST) != reached.holds(LOWEST);
        if (!byDestination && query.holds(QueryText.ABOVE_KEY) == query.holds(QueryText.BELOW_KEY)) {
            return once("destination.key is neither a max() nor a min()", progress);
        }
        boolean descends = byDestination ? reached.holds(LOWEST) : query.holds(QueryText.BELOW_KEY);
        return new CommitPlan(
                job.commit(), key, " ORDER BY " + (key.getAsInt() + 1) + (descends ? " DESC" : ""), binaryKey);
    }

    private static CommitPlan once(String reason, Progress progress) {
        progress.note(reason + ", so a killed job could not tell where to continue. All rows go in one transaction.");
        return ONCE;
    }

    /** The only field that the name can mean. It may be quoted, or have its table in front. */
    private static OptionalInt position(List<Field> fields, String written) {
        String name = InsertStart.unquoted(written);
        int[] found = IntStream.range(0, fields.size())
                .filter(index -> fields.get(index).name().equalsIgnoreCase(name))
                .toArray();
        return found.length == 1 ? OptionalInt.of(found[0]) : OptionalInt.empty();
    }
}
