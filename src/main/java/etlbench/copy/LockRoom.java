package etlbench.copy;

import etlbench.postgres.Session;
import etlbench.postgres.Sql;
import etlbench.postgres.Table;
import etlbench.progress.Units;
import etlbench.verify.TablePair;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Whether the target's lock table has room for one transaction that changes many tables. */
final class LockRoom {
    // A table that is made in the transaction, with its TOAST, its types, and a key or two.
    private static final int NEW_TABLE = 16;

    // A write locks a table's indexes and TOAST, and needs a scratch table. A swap locks those of two tables, and
    // every part of the one that it drops.
    private static final String NEEDED = """
            SELECT current_setting('max_locks_per_transaction')::int8,
                   current_setting('max_connections')::int8 + current_setting('max_prepared_transactions')::int8,
                   coalesce(sum(CASE WHEN c.oid = ANY (%1$s) THEN 2 * stored + 2 + parts ELSE stored + 5 END), 0)
            FROM pg_class c, LATERAL (SELECT
                1 + CASE WHEN reltoastrelid <> 0 THEN 2 ELSE 0 END + (SELECT count(*) FROM pg_index WHERE indrelid = c.oid),
                (SELECT count(*) FROM pg_constraint WHERE conrelid = c.oid) + (SELECT count(*) FROM pg_trigger WHERE tgrelid = c.oid)
                    + (SELECT count(*) FROM pg_attrdef WHERE adrelid = c.oid)) counted(stored, parts)
            WHERE c.oid = ANY (%1$s) OR c.oid = ANY (%2$s)""";

    private final List<Long> swapped = new ArrayList<>();
    private final List<Long> written = new ArrayList<>();
    private long others;

    void swap(TablePair pair) {
        pair.target().ifPresentOrElse(table -> swapped.addAll(heaps(table)), () -> others += NEW_TABLE);
    }

    void write(Table table) {
        written.addAll(heaps(table));
    }

    void lock(long objects) {
        others += objects;
    }

    private static List<Long> heaps(Table table) {
        return table.heaps().stream().map(Table.Heap::oid).toList();
    }

    Optional<String> problem(Session target) {
        if (swapped.isEmpty() && written.isEmpty() && others == 0) {
            return Optional.empty();
        }
        return target.list(NEEDED.formatted(Sql.oids(swapped), Sql.oids(written)), row -> {
                    long needed = others + row.getLong(3);
                    long room = row.getLong(1) * row.getLong(2);
                    return needed <= room
                            ? Optional.<String>empty()
                            : Optional.of("Changing these tables in one transaction takes about "
                                    + Units.count(needed, "lock") + ", and the target has room for " + Units.count(room)
                                    + ". Set max_locks_per_transaction there to " + 2 * (needed / row.getLong(2) + 1)
                                    + " and restart it, or select fewer tables."
                                    + (swapped.isEmpty()
                                            ? ""
                                            : " With --sync, only the tables that differ take that many."));
                })
                .get(0);
    }
}
