package etlbench.sink;

import static etlbench.postgres.Sql.literal;

import etlbench.failure.Failure;
import etlbench.postgres.Session;
import etlbench.postgres.Sql;
import etlbench.postgres.Table;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * The rows that a ledger's pieces put into a table. A row bears the number of the transaction that wrote it, and so does
 * its piece. That tells them from each other, and from anyone else's rows.
 */
public record Pieces(Ledger ledger, Table table) {
    /**
     * @param recorded how many rows the pieces had
     * @param present how many of those are there, unchanged
     * @param all how many rows the table has
     */
    public record Census(long recorded, long present, long all) {}

    /** Counts for the pieces whose origin is none of these. */
    public Census census(Session session, Set<String> except) {
        return session.list(
                        "SELECT (SELECT sum(rows) FROM %1$s), count(*) FILTER (WHERE t.xmin IN (SELECT xmin FROM %1$s)), count(*) FROM %2$s t"
                                .formatted(others(except), table.from()),
                        row -> new Census(row.getLong(1), row.getLong(2), row.getLong(3)))
                .get(0);
    }

    /** Takes the pieces of all other origins out of the table and the ledger. Returns the rows that stay, by origin. */
    public Map<String, Long> keepOnly(Session session, Set<String> origins) {
        if (session.holds("SELECT EXISTS (SELECT FROM " + others(origins) + ")")) {
            session.transaction(() -> {
                session.execute("LOCK TABLE " + table.from());
                Census census = census(session, origins);
                if (census.present != census.recorded) {
                    throw Failure.failed("Someone has changed rows of " + table.name()
                            + " during the load, so bench cannot tell which are its own."
                            + " Empty the table and run the same command, or add --overwrite.");
                }
                session.execute(
                        census.present == census.all
                                ? "TRUNCATE " + table.from()
                                : "DELETE FROM " + table.from() + " t WHERE t.xmin IN (SELECT xmin FROM "
                                        + others(origins) + ")");
                session.execute("DELETE FROM " + others(origins));
            });
        }
        Map<String, Long> rows = new HashMap<>();
        session.each(
                "SELECT origin, sum(rows) FROM " + others(Set.of()) + " GROUP BY origin",
                row -> rows.put(row.getString(1), row.getLong(2)));
        return rows;
    }

    private String others(Set<String> origins) {
        return ledger.schema() + ".piece WHERE relation = "
                + literal(table.name().sql()) + " AND origin <> ALL (" + Sql.texts(origins) + ")";
    }
}
