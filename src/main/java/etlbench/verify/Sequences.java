package etlbench.verify;

import static etlbench.postgres.Sql.identifier;
import static java.util.stream.Collectors.joining;

import etlbench.postgres.Batches;
import etlbench.postgres.Relation;
import etlbench.postgres.Relations;
import etlbench.postgres.Session;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The selected sequences, and how far each has come on both sides. */
public final class Sequences {
    private static final int READ_AT_ONCE = 200;

    // A column's sequence is the one that it owns, or that its default calls.
    private static final String OF_COLUMNS = """
            SELECT d.objid, attrelid, attname FROM pg_depend d JOIN pg_sequence ON seqrelid = d.objid
            JOIN pg_attribute ON attrelid = d.refobjid AND attnum = d.refobjsubid
            WHERE d.classid = 'pg_class'::regclass AND d.refclassid = d.classid AND d.deptype IN ('a', 'i')
            UNION
            SELECT d.refobjid, attrelid, attname FROM pg_depend d JOIN pg_sequence ON seqrelid = d.refobjid
            JOIN pg_attrdef a ON a.oid = d.objid JOIN pg_attribute ON attrelid = adrelid AND attnum = adnum
            WHERE d.classid = 'pg_attrdef'::regclass AND d.refclassid = 'pg_class'::regclass
            ORDER BY 1""";

    /** A source sequence and its counterpart, if the target has one. */
    public record Pair(Relation source, Optional<Relation> target) {}

    /** Where a sequence stands. */
    public record Position(long last, boolean called, long increment) {
        public BigInteger next() {
            return BigInteger.valueOf(last).add(BigInteger.valueOf(called ? increment : 0));
        }

        /** Positive when this one is further on, in the direction in which it counts. */
        public int lead(Position other) {
            return next().compareTo(other.next()) * Long.signum(increment);
        }
    }

    private record Use(long sequence, long table, String column) {}

    private Sequences() {}

    /** A column's sequence is paired through that column, whatever its name, and any other by its name. */
    public static List<Pair> pair(Scope scope, Session source, Session target, Relations targets) {
        Map<String, Relation> byColumn = new HashMap<>();
        for (Use use : uses(target)) {
            targets.find(use.table())
                    .ifPresent(table -> targets.find(use.sequence())
                            .ifPresent(sequence -> byColumn.put(table.name() + use.column(), sequence)));
        }
        Set<Pair> pairs = new LinkedHashSet<>();
        Set<Long> settled = new HashSet<>();
        for (Use use : uses(source)) {
            Relation table = scope.source().find(use.table()).orElse(null);
            Relation sequence = scope.source().find(use.sequence()).orElse(null);
            if (table != null
                    && sequence != null
                    && scope.selected().contains(table)
                    && !scope.excluded().contains(sequence)) {
                Relation counterpart = byColumn.get(scope.targetName(table) + use.column());
                pairs.add(new Pair(
                        sequence,
                        Optional.ofNullable(counterpart)
                                .or(() -> scope.selection().into().isPresent()
                                        ? Optional.empty()
                                        : named(sequence, targets))));
                settled.add(use.sequence());
            } else if (table != null && scope.excluded().contains(table)) {
                settled.add(use.sequence());
            }
        }
        for (Relation relation : scope.selected()) {
            if (relation.kind() == 'S' && !settled.contains(relation.oid())) {
                pairs.add(new Pair(relation, named(relation, targets)));
            }
        }
        return List.copyOf(pairs);
    }

    private static Optional<Relation> named(Relation sequence, Relations targets) {
        return targets.find(sequence.name()).filter(relation -> relation.kind() == 'S');
    }

    private static List<Use> uses(Session session) {
        return session.list(
                OF_COLUMNS, row -> new Use(row.getLong(1), row.getLong(2), "." + identifier(row.getString(3))));
    }

    /** By OID. Sequences ignore snapshots, so these are at least as far on as any snapshot that is open. */
    public static Map<Long, Position> positions(Session session, List<Relation> sequences) {
        Map<Long, Position> positions = new HashMap<>();
        for (List<Relation> batch : Batches.of(sequences, READ_AT_ONCE)) {
            String sql = batch.stream()
                    .map(sequence -> "SELECT seqrelid, last_value, is_called, seqincrement FROM "
                            + sequence.name().sql() + " AS state, pg_catalog.pg_sequence WHERE seqrelid = "
                            + sequence.oid())
                    .collect(joining(" UNION ALL "));
            session.each(
                    sql,
                    row -> positions.put(
                            row.getLong(1), new Position(row.getLong(2), row.getBoolean(3), row.getLong(4))));
        }
        return positions;
    }
}
