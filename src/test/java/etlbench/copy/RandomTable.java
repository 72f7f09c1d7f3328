package etlbench.copy;

import static etlbench.postgres.Sql.literal;

import etlbench.postgres.Sql;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** A table named t of random columns, and random things that can happen to it. */
final class RandomTable {
    /** @param usual SQL for a value that depends on {@code random()} */
    private record Type(String name, String usual, List<String> edges) {
        Type(String name, String usual, String... edges) {
            this(name, usual, List.of(edges));
        }
    }

    private static final String NOISE =
            "(SELECT string_agg(md5(random()::text), '') FROM generate_series(1, 300 + g % 2))";
    private static final String WORDS = "left(repeat(md5(random()::text) || 'é', 8), (random() ^ 3 * 260)::int)";
    private static final String MOMENT = "timestamptz '2000-01-01' + (random() - 0.5) * interval '90000 days'";

    private static final List<Type> TYPES = List.of(
            new Type("boolean", "random() < 0.5", "t"),
            new Type("smallint", "random() * 65000 - 32500", "-32768", "0", "32767"),
            new Type("integer", "random() * 4e9 - 2e9", "-2147483648", "0", "-1"),
            new Type("bigint", "random() * 1.8e19 - 9e18", "-9223372036854775808", "0", "-1"),
            new Type("oid", "(random() * 4e9)::int8", "0", "4294967295"),
            new Type("real", "random() * 1e6", "NaN", "-0", "Infinity", "1e-45"),
            new Type("float8", "random() * 1e6", "NaN", "-0", "-Infinity", "5e-324"),
            new Type("money", "(random() * 1e6)::numeric", "-0.01", "0"),
            new Type(
                    "numeric",
                    "round(((random() - 0.5) * 10 ^ (random() * 60 - 30))::numeric, (random() * 70)::int)",
                    "NaN",
                    "Infinity",
                    "-Infinity",
                    "0",
                    "0.000",
                    "1.500",
                    "1e255",
                    "-1e256",
                    "1e-63",
                    "1e-64",
                    "-1e-300",
                    "9999",
                    "-10000",
                    "0e-100"),
            new Type("numeric(12, 2)", "random() * 1e6 - 5e5", "NaN", "0", "-0.01"),
            new Type("date", MOMENT, "infinity", "-infinity", "4713-01-01 BC"),
            new Type("time", MOMENT, "24:00", "00:00"),
            new Type("timetz", MOMENT, "24:00+15:59", "00:00-15:59"),
            new Type("timestamp", MOMENT, "infinity", "0001-01-01 BC"),
            new Type("timestamptz", MOMENT, "-infinity", "294276-01-01"),
            new Type(
                    "interval",
                    "(random() - 0.5) * interval '500 years 3 days'",
                    "24 hours",
                    "1 day",
                    "-1 month 2 days -3 seconds"),
            new Type("uuid", "md5(random()::text)", "00000000-0000-0000-0000-000000000000"),
            new Type("macaddr", "left(md5(random()::text), 12)", "00:00:00:00:00:00"),
            new Type("\"char\"", "chr(33 + (random() * 90)::int)", "", "a"),
            new Type("text", WORDS, "", "a".repeat(126), "b".repeat(127), "𝄞"),
            new Type("varchar(200)", WORDS, "", " "),
            new Type("char(7)", WORDS, "", "é"),
            new Type("json", "to_json(" + WORDS + ")", "{ }", "null"),
            new Type("bytea", "textsend(" + WORDS + ")", "", "\\x00", "\\x0000ff"),
            new Type("positive", "1 + random() * 1000", "1"),
            new Type(
                    "text",
                    "CASE WHEN random() < 0.01 THEN repeat('z', 5000) WHEN random() < 0.01 THEN " + NOISE
                            + " ELSE 'x' END",
                    ""));

    // No table that has one of these is decoded, so they are only ever added and dropped again.
    private static final List<Type> PASSING = List.of(
            new Type("jsonb", "to_jsonb(" + WORDS + ")", "{}"),
            new Type("float8[]", "array_fill(random(), ARRAY[(random() * 20)::int])", "{}"),
            new Type("name", "md5(random()::text)", ""),
            new Type("tid", "'(1,2)'", "(0,0)"));

    static final String TYPES_NEEDED = "CREATE DOMAIN positive AS integer CHECK (VALUE > 0)";

    private final Random random;
    private final Map<String, Type> columns = new LinkedHashMap<>();
    private int made;

    RandomTable(Random random) {
        this.random = random;
    }

    String creation() {
        StringBuilder sql = new StringBuilder(
                "DROP TABLE IF EXISTS t; CREATE TABLE t (g int) WITH (autovacuum_enabled = off, fillfactor = "
                        + (50 + random.nextInt(51)) + ");");
        for (int count = 1 + random.nextInt(random.nextInt(5) == 0 ? 40 : 10); count > 0; count--) {
            sql.append(adding(pick(TYPES), false));
        }
        return sql + inserting(300 + random.nextInt(700));
    }

    /** A column comes or goes, and rows of the new shape follow. */
    String alteration() {
        String before = switch (random.nextInt(4)) {
            case 0 -> adding(pick(TYPES), false);
            case 1 -> adding(pick(TYPES), true);
            case 2 -> columns.isEmpty() ? "" : dropping(pick(List.copyOf(columns.keySet())));
            default -> adding(pick(PASSING), random.nextBoolean()) + inserting(60) + dropping("c" + made);
        };
        return before + inserting(random.nextInt(150));
    }

    /** Changes a few rows, or seems to. */
    String write() {
        String rows = " WHERE g / 40 = " + random.nextInt(25) + " AND random() < " + random.nextDouble();
        return seeded()
                + switch (random.nextInt(6)) {
                    case 0 -> inserting(random.nextInt(100));
                    case 1 -> "DELETE FROM t" + rows;
                    case 2 -> "SELECT FROM t" + rows + " FOR SHARE";
                    case 3 -> "SAVEPOINT doubt; DELETE FROM t" + rows + ";" + inserting(5) + "ROLLBACK TO doubt";
                    default -> "UPDATE t SET g = g + 1" + rows;
                };
    }

    private String adding(Type type, boolean withDefault) {
        String name = "c" + ++made;
        columns.put(name, type);
        // A plain column keeps a long header on short values.
        boolean plain = List.of("bytea", "numeric", "json").contains(type.name()) && random.nextInt(3) == 0;
        return "ALTER TABLE t ADD " + name + " " + type.name()
                + (withDefault ? " DEFAULT " + literal(pick(type.edges())) : "") + ";"
                + (plain ? "ALTER TABLE t ALTER " + name + " SET STORAGE PLAIN;" : "");
    }

    private String dropping(String name) {
        columns.remove(name);
        return "ALTER TABLE t DROP " + name + ";";
    }

    private String inserting(int rows) {
        StringBuilder values = new StringBuilder("g");
        for (Type type : columns.values()) {
            values.append(
                    ", CASE WHEN random() < %s THEN NULL WHEN random() < 0.2 THEN (%s)[1 + floor(random() * %s)]::%s ELSE (%s)::%4$s END"
                            .formatted(
                                    pick(List.of(0.0, 0.0, 0.1, 0.9)),
                                    Sql.texts(type.edges()),
                                    type.edges().size(),
                                    type.name(),
                                    type.usual()));
        }
        return seeded() + "INSERT INTO t SELECT " + values + " FROM generate_series(1, " + rows + ") g;";
    }

    private String seeded() {
        return "SELECT setseed(" + random.nextDouble() + ");";
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
