package etlbench.sync;

import static etlbench.postgres.Sql.identifier;
import static etlbench.postgres.Sql.identifiers;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import etlbench.postgres.Column;
import etlbench.postgres.Session;
import etlbench.postgres.Sql;
import etlbench.postgres.Table;
import etlbench.verify.Digest;
import etlbench.verify.HashedRows;
import etlbench.verify.RowSet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The statements that change one table. In them the table is {@code p}, an outgoing row {@code o}, and an incoming row
 * {@code i}. An outgoing and an incoming row with the same key are one row that changes.
 */
final class StagedChange {
    private final IncomingRows incoming;
    private final Scratch scratch;
    private final Session target;
    private final Table table;
    private final Set<Long> heaps;
    private final List<String> key;
    private final List<String> referenced;

    /**
     * @param key empty if the table has none
     * @param foreignKeys those of all the tables that change
     */
    StagedChange(IncomingRows incoming, Scratch scratch, List<String> key, List<ForeignKey> foreignKeys) {
        this.incoming = incoming;
        this.scratch = scratch;
        this.target = scratch.target();
        this.table = incoming.change().pair().copy();
        this.heaps = table.heaps().stream().map(Table.Heap::oid).collect(toSet());
        // A row that is all key has nothing to update.
        this.key = incoming.columns().containsAll(key) && !key.containsAll(incoming.columns()) ? key : List.of();
        this.referenced = foreignKeys.stream()
                .filter(foreignKey -> !Collections.disjoint(foreignKey.parent().heaps(), heaps))
                .flatMap(foreignKey -> foreignKey.parent().columns().stream())
                .distinct()
                .toList();
    }

    TableChange change() {
        return incoming.change();
    }

    Table table() {
        return table;
    }

    Set<Long> heaps() {
        return heaps;
    }

    /**
     * Notes which rows go or change. It comes before any table changes, since a condition may read other tables. Returns
     * whether they are all still where they were found.
     */
    boolean recordOutgoing() {
        AtomicLong recorded = new AtomicLong();
        Consumer<HashedRows> record = rows -> recorded.addAndGet(target.execute(planning() + "; INSERT INTO "
                + scratch.outgoing() + " SELECT " + incoming.number() + ", tableoid, ctid, "
                + (key.isEmpty() ? "NULL" : "ROW(" + identifiers(key) + ")::text") + ", ARRAY["
                + referenced.stream().map(name -> identifier(name) + "::text").collect(joining(", "))
                + "]::text[] FROM " + rows.from()));
        HashedRows rows = change().comparison().target();
        change().rows().ifPresentOrElse(some -> some.inTarget().forEachBatch(rows, record), () -> record.accept(rows));
        return recorded.get() == change().outgoingRows();
    }

    /** Deletes the outgoing rows that nothing takes the place of, if they meet the condition. Returns how many. */
    long delete(String condition) {
        return change().outgoingRows() == 0
                ? 0
                : target.execute(planning() + "; DELETE FROM " + table.from() + " p USING " + scratch.outgoing()
                        + " o WHERE " + isUnmatched() + " AND " + condition);
    }

    /** Keeps other sessions from referring to the rows that will be deleted. Returns how many those are. */
    long lockUnmatched() {
        if (change().outgoingRows() == 0) {
            return 0;
        }
        target.defer(planning());
        return target.number("SELECT count(*) FROM (" + unmatched("") + " FOR UPDATE OF p) locked");
    }

    /** A query for the rows that will be deleted. */
    String unmatched(String columns) {
        return "SELECT " + columns + " FROM " + table.from() + " p, " + scratch.outgoing() + " o WHERE "
                + isUnmatched();
    }

    /** Returns how many rows changed. The target's own columns keep their values. */
    long update() {
        List<String> others = new ArrayList<>(incoming.columns());
        others.removeAll(key);
        if (key.isEmpty() || change().outgoingRows() == 0) {
            return 0;
        }
        String assignments = others.stream()
                .map(name -> identifier(name) + " = " + incoming.valueOf(name))
                .collect(joining(", "));
        return recording(
                "",
                "UPDATE " + table.from() + " p SET " + assignments + " FROM " + scratch.outgoing() + " o, "
                        + incoming.table().sql() + " i WHERE " + isOutgoing() + " AND " + keysMatch());
    }

    /** {@link #update} by deleting all those rows and then inserting them, which lets rows trade unique values. */
    long reinsert() {
        if (key.isEmpty()) {
            return 0;
        }
        List<String> own = Column.names(table.writableColumns());
        own.removeAll(incoming.columns());
        String gone = "gone AS (DELETE FROM " + table.from() + " p USING " + scratch.outgoing() + " o WHERE "
                + isOutgoing() + " AND " + hasIncoming() + " RETURNING o.key, p.*::"
                + table.name().sql() + " AS old),";
        return recording(
                gone,
                inserting(own, own.stream().map(name -> "(o.old)." + identifier(name)))
                        + ", gone o WHERE (SELECT count(*) FROM gone) > 0 AND " + keysMatch());
    }

    /** Inserts the incoming rows that take no row's place. Returns how many. */
    long insert() {
        return change().incomingRows() == 0
                ? 0
                : recording(
                        "",
                        inserting(List.of(), Stream.of())
                                + (key.isEmpty()
                                        ? ""
                                        : " WHERE NOT EXISTS (SELECT FROM " + scratch.outgoing()
                                                + " o WHERE o.number = " + incoming.number() + " AND " + keysMatch()
                                                + ")"));
    }

    private String inserting(List<String> moreColumns, Stream<String> moreValues) {
        List<String> columns = new ArrayList<>(incoming.columns());
        columns.addAll(moreColumns);
        return "INSERT INTO " + table.name().sql() + " AS p "
                + (columns.isEmpty() ? "" : "(" + identifiers(columns) + ")") + " OVERRIDING SYSTEM VALUE SELECT "
                + Stream.concat(incoming.columns().stream().map(incoming::valueOf), moreValues)
                        .collect(joining(", "))
                + " FROM " + incoming.table().sql() + " i";
    }

    private long recording(String before, String statement) {
        return target.execute(planning() + "; WITH " + before + " changed AS (" + statement
                + " RETURNING p.tableoid AS heap, p.ctid AS position) INSERT INTO " + scratch.written() + " SELECT "
                + incoming.number() + ", heap, position FROM changed");
    }

    /** Whether an update would change values that this key's children refer to. */
    boolean changesValuesOf(ForeignKey foreignKey) {
        List<String> columns = foreignKey.parent().columns();
        if (key.isEmpty() || key.containsAll(columns)) {
            return false;
        }
        String differs = columns.stream()
                .map(name -> incoming.columns().contains(name)
                        ? oldValue(name) + " IS DISTINCT FROM " + incoming.valueOf(name) + "::text"
                        : Boolean.toString(table.column(name).orElseThrow().generated()))
                .collect(joining(" OR "));
        return target.number("SELECT count(*) FROM " + scratch.outgoing() + " o, "
                        + incoming.table().sql() + " i WHERE o.number = " + incoming.number() + " AND " + keysMatch()
                        + " AND (" + differs + ")")
                > 0;
    }

    /** A query for the values of the key's parent that outgoing rows had, and that no row has now, as v0, v1 and so on. */
    String vanished(ForeignKey foreignKey) {
        List<String> columns = foreignKey.parent().columns();
        List<String> values = IntStream.range(0, columns.size())
                .mapToObj(index ->
                        oldValue(columns.get(index)) + "::" + foreignKey.types().get(index))
                .toList();
        return "SELECT "
                + IntStream.range(0, values.size())
                        .mapToObj(index -> values.get(index) + " AS v" + index)
                        .collect(joining(", "))
                + " FROM " + scratch.outgoing() + " o WHERE o.number = " + incoming.number()
                + " AND NOT EXISTS (SELECT FROM " + foreignKey.parent().from() + " p WHERE "
                + foreignKey.matching(foreignKey.parent().columnsOf("p"), values) + ")";
    }

    /** The condition that a row of the table, or of a partitioned table above it, was written by this change. */
    String isWritten(String qualifier) {
        if (change().rows().isEmpty() && change().pair().condition().isEmpty()) {
            return qualifier + "tableoid = ANY (" + Sql.oids(heaps) + ")";
        }
        String rows = " FROM " + scratch.written() + " w WHERE w.number = " + incoming.number();
        return qualifier + "ctid = ANY (ARRAY(SELECT w.position" + rows + ")) AND "
                + (heaps.size() == 1
                        ? qualifier + "tableoid = " + heaps.iterator().next()
                        : "(" + qualifier + "tableoid, " + qualifier + "ctid) IN (SELECT w.heap, w.position" + rows
                                + ")");
    }

    /** The table's digest now, from the one before and the rows that came and went, which are read back for it. */
    Digest digestAfterwards() {
        HashedRows rows = change().comparison().target();
        return change().rows()
                .map(some -> change().found()
                        .minus(some.inTarget().digest())
                        .plus(rows.and(isWritten("")).digest(target, planning())))
                .orElseGet(() -> change().comparison().digestOfTarget(target));
    }

    /** The scratch tables have no statistics, and a few rows must never cost a scan of a large table. */
    String planning() {
        return change().isLarge() ? "SET LOCAL enable_seqscan = on" : RowSet.BY_POSITION;
    }

    private String oldValue(String column) {
        return "o.referenced[" + (referenced.indexOf(column) + 1) + "]";
    }

    private String isOutgoing() {
        return "o.number = " + incoming.number() + " AND p.ctid = o.position AND p.tableoid = o.heap";
    }

    private String isUnmatched() {
        return isOutgoing() + (key.isEmpty() ? "" : " AND NOT " + hasIncoming());
    }

    private String hasIncoming() {
        return "EXISTS (SELECT FROM " + incoming.table().sql() + " i WHERE " + keysMatch() + ")";
    }

    /** By their text, which every type has. */
    private String keysMatch() {
        return "o.key = ROW(" + key.stream().map(incoming::valueOf).collect(joining(", ")) + ")::text";
    }
}
