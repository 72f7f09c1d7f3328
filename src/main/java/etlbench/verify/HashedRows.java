package etlbench.verify;

import etlbench.postgres.Session;
import java.math.BigInteger;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Supplier;

/**
 * One side of a comparison.
 *
 * @param from what follows FROM to read the rows that count; it ends inside a WHERE clause
 * @param hash SQL for a row's hash
 * @param condition the comparison's, whose settings hold on both sides even if it filters only one
 */
public record HashedRows(String from, String hash, Optional<Condition> condition) {
    private static final String SETTINGS =
            "SET LOCAL enable_seqscan = on; SET LOCAL max_parallel_workers_per_gather TO DEFAULT; SET LOCAL work_mem = '64MB';";

    /** Computed on the server; one row crosses the network. */
    public Digest digest(Session session) {
        return digest(session, "");
    }

    /** @param planning more settings, for this query alone */
    public Digest digest(Session session, String planning) {
        return session.reading(
                settings() + ";" + planning,
                () -> session.list(
                                "SELECT count(*), coalesce(sum(" + hash + "), 0) FROM " + from,
                                row -> Digest.of(row.getLong(1), new BigInteger(row.getString(2)).longValue()))
                        .get(0));
    }

    /** Only the rows with one of these hashes. */
    HashedRows among(long[] hashes) {
        StringJoiner array = new StringJoiner(",", "'{", "}'::int8[]");
        for (long value : hashes) {
            array.add(Long.toString(value));
        }
        return and(hash + " IN (SELECT unnest(" + array + "))");
    }

    public HashedRows and(String more) {
        return new HashedRows(from + " AND " + more, hash, condition);
    }

    /** The search path changes how some values print, so it is the user's only where the user's SQL needs it. */
    public String settings() {
        return SETTINGS + condition.map(Condition::settings).orElse("SET LOCAL search_path = pg_catalog");
    }

    public <T> T reading(Session session, Supplier<T> work) {
        return session.reading(settings(), work);
    }
}
