package etlbench.copy;

import static etlbench.postgres.Sql.literal;

import etlbench.postgres.LockWaits;
import etlbench.postgres.Session;
import etlbench.postgres.Side;
import etlbench.postgres.Sql;
import etlbench.progress.Units;
import etlbench.sink.Ledger;
import etlbench.sink.Step;
import etlbench.sink.Steps;
import etlbench.verify.LargeObjects;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * The large objects that an unfinished copy has created. Only a superuser can see which transaction wrote their pages, so
 * the ledger keeps a digest of each among its pieces.
 */
record CreatedLargeObjects(Ledger ledger, Session target) {
    private static final String SUBJECT = "large objects";
    private static final Pattern OID = Pattern.compile("\\d+");

    private static final String DIGESTS = """
            SELECT oid, encode(sha256(string_agg(digest, '' ORDER BY start)), 'hex') AS digest FROM (
                SELECT oid, start, sha256(bytes) AS digest
                FROM (SELECT oid FROM pg_largeobject_metadata WHERE oid = ANY (%s) OFFSET 0) present %s OFFSET 0) chunks
            GROUP BY oid""";

    /** Notes what the copy has just written to these, in the same transaction. */
    void record(List<Long> oids) {
        target.execute("""
                INSERT INTO %s.piece (relation, origin, start, "end", rows) SELECT %s, '', oid::text, digest, 0 FROM (%s) written
                ON CONFLICT (relation, origin, start) DO UPDATE SET "end" = excluded."end\"""".formatted(ledger.schema(), literal(SUBJECT), digests(oids)));
    }

    static boolean areUndoneBy(Step step) {
        return step.subject().equals(SUBJECT);
    }

    /** A line for each that someone else has written to. */
    List<String> changed() {
        return batches().stream()
                .filter(this::canBeChecked)
                .flatMap(batch -> changed(target, batch).stream())
                .toList();
    }

    /**
     * Returns a line for those that stay.
     *
     * @param refuse is given the lines of {@link #changed}, and throws if there are any
     */
    List<String> unlink(Consumer<List<String>> refuse) {
        List<Steps.Owed> batches = batches();
        List<String> notes = new ArrayList<>();
        if (batches.isEmpty()) {
            return notes;
        }
        // A large object cannot be locked against writers. An unlink keeps them out, and another session still sees it.
        try (Session reader = Session.open(target.endpoint(), Side.TARGET)) {
            for (Steps.Owed batch : batches) {
                if (canBeChecked(batch)) {
                    LockWaits.transaction(target, () -> {
                        target.execute(batch.step().sql());
                        refuse.accept(changed(reader, batch));
                    });
                } else {
                    notes.add("an earlier release created "
                            + Units.count(oids(batch).size(), "large object")
                            + ", and this role cannot tell whether anyone has written there since. To remove them: "
                            + batch.step().sql());
                }
            }
        }
        return notes;
    }

    private List<String> changed(Session session, Steps.Owed batch) {
        List<Long> oids = oids(batch);
        String query = hasDigests(batch)
                ? "SELECT oid FROM (%s) found JOIN %s.piece ON (relation, origin, start) = (%s, '', oid::text) WHERE digest <> \"end\""
                        .formatted(digests(oids), ledger.schema(), literal(SUBJECT))
                // The step was added in the transaction that wrote the pages.
                : "SELECT DISTINCT loid FROM pg_largeobject p, %s.step s WHERE loid = ANY (%s) AND number = %d AND NOT p.xmin = s.xmin"
                        .formatted(ledger.schema(), Sql.oids(oids), batch.number());
        return session.list(
                query + " ORDER BY 1", row -> "someone else has written to the large object " + row.getLong(1));
    }

    private boolean canBeChecked(Steps.Owed batch) {
        return hasDigests(batch) || target.holds("SELECT has_table_privilege('pg_largeobject', 'SELECT')");
    }

    private boolean hasDigests(Steps.Owed batch) {
        List<String> oids = oids(batch).stream().map(String::valueOf).toList();
        return oids.size()
                == target.number(
                        "SELECT count(*) FROM %s.piece WHERE relation = %s AND origin = '' AND start = ANY (%s)"
                                .formatted(ledger.schema(), literal(SUBJECT), Sql.texts(oids)));
    }

    private List<Steps.Owed> batches() {
        return new Steps(ledger)
                .owed(target, Step.Phase.UNDO).stream()
                        .filter(owed -> areUndoneBy(owed.step()))
                        .toList();
    }

    private static List<Long> oids(Steps.Owed batch) {
        return OID.matcher(batch.step().sql())
                .results()
                .map(oid -> Long.valueOf(oid.group()))
                .toList();
    }

    private static String digests(List<Long> oids) {
        return DIGESTS.formatted(Sql.oids(oids), LargeObjects.CHUNKS);
    }
}
