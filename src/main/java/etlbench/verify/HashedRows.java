package etlbench.verify;

import etlbench.postgres.Session;
import etlbench.postgres.Table;
import java.math.BigInteger;

/**
 * One side of a comparison.
 *
 * @param hash SQL for a row's hash
 * @param condition SQL for the rows that count
 */
public record HashedRows(Table table, String hash, String condition) {
    public static final String ALL = "true";

    /** Computed on the server; one row crosses the network. */
    public Digest digest(Session session) {
        return session.withUsersSearchPath(() -> session.list(
                        "SELECT count(*), coalesce(sum(" + hash + "), 0) " + fromWhere(),
                        row -> new Digest(row.getLong(1), new BigInteger(row.getString(2))))
                .get(0));
    }

    public String fromWhere() {
        return "FROM " + table.from() + " WHERE (" + condition + "\n)";
    }
}
