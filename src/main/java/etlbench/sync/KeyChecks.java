package etlbench.sync;

import etlbench.postgres.Session;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/**
 * Checks foreign keys for the rows that change, and for no others. A check that fails names the row.
 *
 * @param complete the target's tables and partitions that end with exactly the source's rows
 */
record KeyChecks(Scratch scratch, List<StagedChange> changes, Set<Long> complete) {

    /** After changes that the server did not check. */
    void requireIntact(ForeignKey key) {
        boolean parentIsLocked = changes.stream()
                .anyMatch(change -> change.heaps().containsAll(key.parent().heaps()));
        for (StagedChange change : changes) {
            if (key.valid() && key.child().includes(change) && change.change().incomingRows() > 0) {
                requireParents(key, change, parentIsLocked);
            }
            if (key.parent().includes(change) && change.change().outgoingRows() > 0) {
                List<String> values = IntStream.range(0, key.types().size())
                        .mapToObj(index -> "p.v" + index)
                        .toList();
                requireNoChildren(key, change.vanished(key), values, mayBeOrphans(key));
            }
        }
    }

    /** The source's own rows need not meet a key that is NOT VALID. Rows that it did not send must keep their parents. */
    private String mayBeOrphans(ForeignKey key) {
        if (!key.valid() && complete.containsAll(key.child().heaps())) {
            return "true";
        }
        StringJoiner sent = new StringJoiner(") OR (", "(", ")").setEmptyValue("false");
        changes.stream()
                .filter(change -> !key.valid() && key.child().includes(change))
                .forEach(change -> sent.add(change.isWritten("c.")));
        return sent.toString();
    }

    private void requireParents(ForeignKey key, StagedChange change, boolean parentIsLocked) {
        String columns = String.join(", ", key.child().columnsOf("c"));
        require(
                key,
                change.planning(),
                key.firstChild(change.isWritten("c.") + " AND "
                        + (key.full() ? "num_nonnulls(" + columns + ") > 0" : "num_nulls(" + columns + ") = 0")
                        + " AND NOT EXISTS (SELECT FROM " + key.parent().from() + " p WHERE " + key.matching()
                        // As the server's own check does, so that nobody deletes the parent before we commit.
                        + (parentIsLocked ? "" : " FOR KEY SHARE") + ")"));
    }

    /** Before a delete that the key would cascade from, or refuse. Children that are themselves to go do not count. */
    void requireUnreferenced(ForeignKey key, StagedChange change) {
        List<String> values = key.parent().columnsOf("p");
        requireNoChildren(
                key,
                change.unmatched(String.join(", ", values)),
                values,
                "EXISTS (SELECT FROM " + scratch.outgoing() + " o WHERE o.heap = c.tableoid AND o.position = c.ctid)");
    }

    /**
     * @param parents a query for them
     * @param values the key's columns in that query, which is {@code p}
     * @param exempt the condition for a child that does not count
     */
    private void requireNoChildren(ForeignKey key, String parents, List<String> values, String exempt) {
        Session target = scratch.target();
        if (target.number("SELECT count(*) FROM (" + parents + ") p") == 0) {
            return;
        }
        // With no index, a nested loop would scan the children once for each parent.
        require(
                key,
                "SET LOCAL enable_seqscan = on; SET LOCAL enable_nestloop = " + key.indexed(),
                key.firstChild("EXISTS (SELECT FROM (" + parents + ") p WHERE "
                        + key.matching(values, key.child().columnsOf("c")) + ") AND NOT (" + exempt + ")"));
        target.defer("SET LOCAL enable_nestloop = on");
    }

    private void require(ForeignKey key, String planning, String query) {
        scratch.target().defer(planning);
        scratch.target().first(query, row -> row.getString(1)).ifPresent(values -> {
            throw key.broken(values);
        });
    }
}
