package etlbench.verify;

import etlbench.postgres.Batches;
import etlbench.postgres.Session;
import etlbench.postgres.Sql;
import etlbench.progress.Units;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Which large objects differ between two databases. Their OIDs are their names, since tables refer to them so. */
public record LargeObjects(List<Long> missing, List<Long> changed, List<Long> extra) {
    private static final int CHUNK_BYTES = 1 << 20;
    /** How many go in one statement. */
    public static final int AT_ONCE = 1000;

    /** SQL that follows a row with an {@code oid}, and gives the {@code start} and {@code bytes} of each chunk. */
    public static final String CHUNKS = """
            CROSS JOIN LATERAL (SELECT lo_open(oid, 262144) AS descriptor OFFSET 0) opened
            CROSS JOIN LATERAL (SELECT lo_lseek64(descriptor, 0, 2) AS size OFFSET 0) measured
            CROSS JOIN LATERAL (SELECT size + lo_close(descriptor) AS length OFFSET 0) closed
            CROSS JOIN LATERAL generate_series(0, greatest(length - 1, 0), %1$d) start
            CROSS JOIN LATERAL (SELECT lo_get(oid, start, %1$d) AS bytes OFFSET 0) chunk
            """.formatted(CHUNK_BYTES);

    public static final LargeObjects NONE = new LargeObjects(List.of(), List.of(), List.of());

    private static final String UNREADABLE = """
            SELECT count(*) FROM pg_largeobject_metadata
            WHERE NOT pg_has_role(lomowner, 'USAGE') AND NOT current_setting('lo_compat_privileges')::bool AND NOT EXISTS (
                SELECT FROM aclexplode(lomacl) WHERE privilege_type = 'SELECT' AND (grantee = 0 OR pg_has_role(grantee, 'USAGE')))""";

    /** Why this session cannot read them all, if it cannot. */
    public static Optional<String> unreadable(Session session) {
        long count = session.number(UNREADABLE);
        return count == 0
                ? Optional.empty()
                : Optional.of(session.endpoint() + " may not read " + Units.count(count, "large object")
                        + ". Grant it SELECT on them, or leave them out by naming schemas with --schema.");
    }

    public static LargeObjects compare(Session source, Session target, Selection selection) {
        List<Long> missing = oids(source);
        List<Long> extra = oids(target);
        Set<Long> inTarget = new HashSet<>(extra);
        List<Long> shared = missing.stream().filter(inTarget::contains).toList();
        Set<Long> inBoth = new HashSet<>(shared);
        missing.removeIf(inBoth::contains);
        // The target's own may belong to the tables that are left out.
        extra.removeIf(oid -> inBoth.contains(oid)
                || !selection.excluded().isEmpty()
                || !selection.excludedData().isEmpty());
        return new LargeObjects(missing, differing(source, target, shared), extra);
    }

    /** @param shared objects that both sides have */
    public static List<Long> differing(Session source, Session target, List<Long> shared) {
        List<Long> changed = new ArrayList<>();
        for (List<Long> batch : Batches.of(shared, AT_ONCE)) {
            Map<Long, String> originals = digests(source, batch);
            Map<Long, String> copies = digests(target, batch);
            batch.stream()
                    .filter(oid -> !Objects.equals(originals.get(oid), copies.get(oid)))
                    .forEach(changed::add);
        }
        return changed;
    }

    public boolean areEqual() {
        return missing.isEmpty() && changed.isEmpty() && extra.isEmpty();
    }

    private static List<Long> oids(Session session) {
        return session.list("SELECT oid FROM pg_largeobject_metadata ORDER BY oid", row -> row.getLong(1));
    }

    private static Map<Long, String> digests(Session session, List<Long> oids) {
        Map<Long, String> digests = new HashMap<>();
        session.each(
                "SELECT oid, sha256(string_agg(digest, '' ORDER BY start)) FROM (SELECT oid, start, sha256(bytes) AS digest FROM unnest("
                        + Sql.oids(oids) + ") oid " + CHUNKS + " OFFSET 0) chunks GROUP BY oid",
                row -> digests.put(row.getLong(1), row.getString(2)));
        return digests;
    }
}
