package etlbench.harness;

import etlbench.postgres.Catalog;
import etlbench.postgres.DatabaseFailure;
import etlbench.postgres.Endpoint;
import etlbench.postgres.Relation;
import etlbench.postgres.Relations;
import etlbench.postgres.Session;
import etlbench.postgres.Side;
import etlbench.postgres.Sql;
import etlbench.postgres.Table;
import etlbench.progress.Units;
import etlbench.results.Status;
import etlbench.verify.Comparison;
import etlbench.verify.Digest;
import etlbench.verify.Indexes;
import etlbench.verify.RowHash;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Judges one trial from outside: what the servers hold before it, against what they hold afterwards. */
final class Validation {
    /** The target's rows and bytes are null when they were not looked at. */
    record Verdict(
            Status status,
            long sourceRows,
            @Nullable Long targetRows,
            @Nullable Long targetBytes,
            List<String> notes) {}

    private static final String MEMBERS = """
            SELECT c.oid, c.oid::regclass, relpersistence = 'p' FROM unnest(%s) name
            CROSS JOIN LATERAL (SELECT to_regclass(name) UNION SELECT relid FROM pg_partition_tree(to_regclass(name))) member(oid)
            JOIN pg_class c ON c.oid = member.oid""";

    /** The source at one moment. */
    private record SourceState(List<Digest> digests, long writes, long nextTransaction) {
        long rows() {
            return digests.stream().mapToLong(Digest::rows).sum();
        }
    }

    private final Server source;
    private final Endpoint scratch;
    private final List<Table> tables;
    private final RowHash hash;
    private final List<String> structure;
    private final List<String> tablesAtStart;
    private final long bytesAtStart;
    private final SourceState before;

    /** Reads every row of the source, which also warms it. */
    Validation(Server source, Endpoint scratch, List<Table> tables) {
        this.source = source;
        this.scratch = scratch;
        this.tables = tables;
        try (Session target = Session.open(scratch, Side.TARGET)) {
            this.hash = source.ask(session -> RowHash.between(session, target));
            this.structure = structure(target);
            this.tablesAtStart = allTables(target);
            this.bytesAtStart = bytes(target);
        }
        this.before = readSource();
    }

    long sourceRows() {
        return before.rows();
    }

    Verdict judge() {
        SourceState after = readSource();
        Verdict verdict;
        try (Session target = Session.open(scratch, Side.TARGET)) {
            verdict = judge(target);
        } catch (DatabaseFailure e) {
            if (!e.is("3D000")) {
                throw e;
            }
            verdict = new Verdict(
                    Status.fail("count mismatch"), sourceRows(), 0L, null, List.of("the scratch database is gone"));
        }
        boolean changed = !after.digests().equals(before.digests())
                || (verdict.status().reason().endsWith("mismatch") && wasWrittenTo(after));
        return changed ? new Verdict(Status.UNVERIFIED, sourceRows(), verdict.targetRows(), null, List.of()) : verdict;
    }

    private Verdict judge(Session target) {
        List<String> notes = new ArrayList<>();
        long targetRows = 0;

        boolean countsAgree = true;
        boolean contentsAgree = true;
        for (int index = 0; index < tables.size(); index++) {
            Table table = tables.get(index);
            Digest expected = before.digests().get(index);
            Optional<Digest> found = Catalog.find(target, table.name()).map(copy -> digest(target, table, copy, notes));
            long rows = found.map(Digest::rows).orElse(0L);
            targetRows += rows;
            if (found.isEmpty() || rows != expected.rows()) {
                countsAgree = false;
                notes.add(table.name()
                        + (found.isEmpty()
                                ? " is gone"
                                : " has " + Units.count(rows) + " of " + Units.count(expected.rows(), "row")));
            } else if (!found.get().equals(expected)) {
                contentsAgree = false;
                notes.add(table.name() + " has other values than the source");
            }
        }
        List<String> lost = Indexes.surplus(structure, structure(target));
        notes.addAll(lost);
        Indexes.surplus(allTables(target), tablesAtStart).forEach(table -> notes.add("left the extra table " + table));
        Status status = !countsAgree
                ? Status.fail("count mismatch")
                : !contentsAgree
                        ? Status.fail("content mismatch")
                        : !lost.isEmpty() ? Status.fail("incomplete") : Status.PASS;
        return new Verdict(status, sourceRows(), targetRows, bytes(target) - bytesAtStart, notes);
    }

    private Digest digest(Session target, Table table, Table copy, List<String> notes) {
        Comparison comparison = Comparison.of(table, copy, hash);
        comparison.changedTypes().forEach(change -> notes.add(table.name() + ": " + change));
        comparison
                .pair()
                .extraColumns()
                .forEach(column -> notes.add(table.name() + " has the extra column " + column.name()));
        comparison.missingColumns().forEach(column -> notes.add(table.name() + " lacks the column " + column));
        return comparison.digestOfTarget(target);
    }

    /** What a method must leave standing, each as the note for its loss. */
    private List<String> structure(Session target) {
        Map<Long, String> members = new LinkedHashMap<>();
        List<String> structure = new ArrayList<>();
        target.each(membersQuery(), row -> {
            members.put(row.getLong(1), row.getString(2));
            if (row.getBoolean(3)) {
                structure.add(row.getString(2) + " was left unlogged");
            }
        });
        Indexes indexes = new Indexes(target, members.keySet());
        members.forEach((oid, name) ->
                indexes.of(oid).forEach(index -> structure.add(name + ": the " + index + " is missing or invalid")));
        return structure;
    }

    private long bytes(Session target) {
        return target.number("SELECT sum(pg_table_size(member)) FROM (" + membersQuery() + ") members(member)");
    }

    private String membersQuery() {
        return MEMBERS.formatted(
                Sql.texts(tables.stream().map(table -> table.name().sql()).toList()));
    }

    private static List<String> allTables(Session target) {
        return new Relations(target)
                .all().stream()
                        .filter(Relation::isTable)
                        .map(table -> table.name().toString())
                        .toList();
    }

    private SourceState readSource() {
        return source.ask(session -> new SourceState(
                tables.stream()
                        .map(table -> Comparison.of(table, table, hash).source().digest(session))
                        .toList(),
                writes(session),
                session.number("SELECT txid_snapshot_xmax(txid_current_snapshot())")));
    }

    /** A change that was undone again leaves the digests equal, though the method may have seen it. */
    private boolean wasWrittenTo(SourceState after) {
        if (after.nextTransaction() == before.nextTransaction()) {
            return false;
        }
        // A busy session reports its writes about once a second.
        LockSupport.parkNanos(1_500_000_000);
        return source.ask(this::writes) != before.writes();
    }

    private long writes(Session session) {
        List<Long> heaps = tables.stream()
                .flatMap(table -> table.heaps().stream())
                .map(Table.Heap::oid)
                .toList();
        return session.number(
                "SELECT sum(n_tup_ins + n_tup_upd + n_tup_del) FROM pg_stat_all_tables WHERE relid = ANY ("
                        + Sql.oids(heaps) + ")");
    }
}
