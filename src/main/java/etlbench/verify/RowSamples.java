package etlbench.verify;

import static etlbench.postgres.Sql.identifier;
import static etlbench.postgres.Sql.identifiers;
import static java.util.stream.Collectors.joining;

import etlbench.postgres.Column;
import etlbench.postgres.Session;
import etlbench.postgres.Side;
import etlbench.postgres.Sql;
import etlbench.postgres.Table;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Names the first rows in which two tables differ: by key where the source has one, else by position. */
final class RowSamples {
    private static final int SHOWN_ROWS = 10;
    private static final int EXAMINED_BUCKETS = 2000;
    private static final int EXAMINED_HASHES = 20_000;
    private static final int SHOWN_CHARACTERS = 500;

    /** @param key its values as SQL literals, or the row's position */
    private record Sample(String key, long hash, String values) {}

    private final Comparison comparison;
    private final boolean showValues;
    private final List<String> key;

    RowSamples(Comparison comparison, Session source, boolean showValues) {
        this.comparison = comparison;
        this.showValues = showValues;
        Table table = comparison.pair().source();
        this.key = new Keys(source, List.of(table)).of(table, comparison.pair());
    }

    List<String> describe(Session source, Session target, long rows) {
        Map<Long, Long> surplus = new HashMap<>();
        Set<Long> onBothSides = new HashSet<>();
        Difference.between(comparison, source, target, rows)
                .visit(source, target, EXAMINED_BUCKETS, (side, row, repeated) -> {
                    if (surplus.size() < EXAMINED_HASHES) {
                        surplus.merge(row.hash(), side == Side.SOURCE ? 1L : -1L, Long::sum);
                        if (repeated) {
                            onBothSides.add(row.hash());
                        }
                    }
                });
        List<Sample> lacking = samples(source, comparison.source(), surplus, 1);
        List<Sample> spare = samples(target, comparison.target(), surplus, -1);
        Map<String, String> inTarget = lookUp(target, comparison.target(), lacking);
        Map<String, String> inSource = lookUp(source, comparison.source(), spare);

        Map<String, String> lines = new LinkedHashMap<>();
        for (Sample row : lacking) {
            String other = onBothSides.contains(row.hash()) ? null : inTarget.get(row.key());
            lines.put(
                    row.key(),
                    other == null
                            ? line("missing", row, "source", row.values())
                            : line("changed", row, "source", row.values() + " became " + other));
        }
        for (Sample row : spare) {
            String other = onBothSides.contains(row.hash()) ? null : inSource.get(row.key());
            if (other == null) {
                lines.put("extra " + lines.size(), line("extra", row, "target", row.values()));
            } else {
                lines.putIfAbsent(row.key(), line("changed", row, "target", other + " became " + row.values()));
            }
        }
        return List.copyOf(lines.values());
    }

    private String line(String kind, Sample row, String side, String values) {
        String place = key.isEmpty()
                ? "the " + side + "'s row at " + row.key()
                : String.join(", ", key) + " = " + row.key().replaceAll("'(-?\\d+)'", "$1");
        return kind + ": " + place + (showValues ? ": " + values : "");
    }

    /** The first rows that one side has more of. Of several equal rows, only as many as it has too many. */
    private List<Sample> samples(Session session, HashedRows rows, Map<Long, Long> surplus, int sign) {
        HashedRows chosen = rows.among(surplus.entrySet().stream()
                .filter(entry -> entry.getValue() * sign > 0)
                .mapToLong(Map.Entry::getKey)
                .toArray());
        String order = key.isEmpty() ? "tableoid, ctid" : identifiers(key);
        Map<Long, Long> taken = new HashMap<>();
        return select(session, chosen, " ORDER BY " + order + " LIMIT " + SHOWN_ROWS).stream()
                .filter(row -> taken.merge(row.hash(), 1L, Long::sum) <= sign * surplus.getOrDefault(row.hash(), 0L))
                .toList();
    }

    /** The values of the other side's rows that have these keys. */
    private Map<String, String> lookUp(Session session, HashedRows rows, List<Sample> samples) {
        Map<String, String> values = new HashMap<>();
        if (!key.isEmpty() && !samples.isEmpty()) {
            select(session, rows.and(hasKeyOf(samples)), " LIMIT 1000")
                    .forEach(row -> values.put(row.key(), row.values()));
        }
        return values;
    }

    /** Through the key's index, unless it has a type such as regclass or ltree, whose = would not take these literals. */
    private String hasKeyOf(List<Sample> samples) {
        boolean plain = key.stream()
                .map(name -> comparison.pair().source().column(name).orElseThrow())
                .noneMatch(column -> column.namesObjects() || column.baseType().contains("."));
        return plain
                ? "(" + identifiers(key) + ") IN ("
                        + samples.stream().map(row -> "(" + row.key() + ")").collect(joining(", ")) + ")"
                : place() + " = ANY ("
                        + Sql.texts(samples.stream().map(Sample::key).toList()) + ")";
    }

    private String place() {
        return key.isEmpty()
                ? "ctid::text"
                : key.stream()
                        .map(column -> "quote_literal(" + identifier(column) + ")")
                        .collect(joining(" || ', ' || "));
    }

    private List<Sample> select(Session session, HashedRows rows, String ending) {
        List<String> shared = Column.names(comparison.pair().source().columns()).stream()
                .filter(column -> !comparison.missingColumns().contains(column))
                .toList();
        String values = showValues ? "left(ROW(" + identifiers(shared) + ")::text, " + SHOWN_CHARACTERS + ")" : "''";
        // The aliases keep ORDER BY from mistaking an output for a column of the same name.
        String sql = "SELECT " + place() + " AS \" key\", " + rows.hash() + " AS \" hash\", " + values
                + " AS \" values\" FROM " + rows.from() + ending;
        return rows.reading(
                session,
                () -> session.list(sql, row -> new Sample(row.getString(1), row.getLong(2), row.getString(3))));
    }
}
