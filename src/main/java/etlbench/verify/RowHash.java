package etlbench.verify;

import etlbench.postgres.Batches;
import etlbench.postgres.Session;
import etlbench.postgres.Threads;
import java.util.ArrayList;
import java.util.List;

/**
 * Builds the SQL for a 64-bit hash of a row, in which each column's hash seeds the next one's.
 *
 * <p>The server's typed hashes are several times as fast as hashing a row's text, but they ignore what equality
 * ignores. Whatever one of them would miss is mixed into its seed, and types with no exact hash go by their output.
 */
public enum RowHash {
    FAST,
    /** For servers whose hashes differ, as they do across encodings and byte orders. */
    PORTABLE;

    /** A value to hash: SQL for it, and its type with domains resolved. */
    public record Value(String sql, String type) {}

    private static final String SEED = "7046029254386353131";

    // The parser's stack bounds how deeply calls may nest, and a table may have 1,600 columns.
    private static final int CHAIN_LENGTH = 40;

    private static final List<Value> PROBE = List.of(
            new Value("-1234567890123::int8", "bigint"),
            new Value("-7", "integer"),
            new Value("-1.5::float8", "double precision"),
            new Value("'NaN'::float4", "real"),
            new Value("'a probe of some length'::text", "text"),
            new Value("'\\x00ff'::bytea", "bytea"),
            new Value("'00000000-0000-0000-0000-000000000001'::uuid", "uuid"));

    /** The fastest hash on which both servers agree. */
    public static RowHash between(Session source, Session target) {
        String probe = "SELECT current_setting('server_encoding') || " + FAST.of(PROBE);
        Threads.Both<String, String> answers = Threads.results(() -> source.text(probe), () -> target.text(probe));
        return answers.first().equals(answers.second()) ? FAST : PORTABLE;
    }

    /** A {@code bigint} expression that is never NULL. */
    public String of(List<Value> values) {
        if (values.size() > CHAIN_LENGTH) {
            List<Value> groups = new ArrayList<>();
            for (List<Value> group : Batches.of(values, CHAIN_LENGTH)) {
                groups.add(new Value(of(group), "hash"));
            }
            return of(groups);
        }
        String hash = SEED + "::int8";
        for (Value value : values) {
            hash = this == FAST ? fast(value, hash) : portable(value, hash);
        }
        return hash;
    }

    /** The seed stands once in each expression: twice would double the work with every column. */
    private static String fast(Value value, String seed) {
        String template = switch (value.type()) {
            // hashint8 folds its halves together, so 1 and 2^32 would collide.
            case "bigint" -> "hashint8extended(coalesce(%1$s, 0), %2$s # coalesce(%1$s, 1))";
            case "hash" -> "hashint8extended(%1$s, %2$s # (%1$s >> 32))";
            case "integer", "smallint", "boolean" ->
                "hashint4extended(coalesce(%1$s::int4, 0), %2$s # (%1$s IS NULL)::int4)";
            // A float's hash passes the seed through at zero, and takes -0 for 0.
            case "double precision", "real" ->
                "hashfloat8extended(coalesce(nullif(%1$s::float8, 0), 1), %2$s # CASE"
                        + " WHEN %1$s::float8 <> 0 THEN 0 WHEN %1$s IS NULL THEN 1 WHEN atan2(%1$s, -1) < 0 THEN 2 ELSE 3 END)";
            case "uuid" ->
                "uuid_hash_extended(coalesce(%1$s, '00000000-0000-0000-0000-000000000000'), %2$s # (%1$s IS NULL)::int4)";
            // A number's cast to text is exact, and quicker than concat.
            case "text", "character varying", "numeric" ->
                "hashtextextended(coalesce(%1$s::text, '') COLLATE \"C\", %2$s # (%1$s IS NULL)::int4)";
            // Its text could pass the limit of 1 GB, and SQL can reach its hash only through an array.
            case "bytea" -> bytes("%1$s::bytea");
            case "timestamp with time zone" -> bytes("timestamptz_send(%1$s)");
            case "timestamp without time zone" -> bytes("timestamp_send(%1$s)");
            // concat calls the output function, where a cast to text could trim or round. IS NULL would hold for a
            // composite of NULLs.
            default -> "hashtextextended(concat(%1$s) COLLATE \"C\", %2$s # num_nulls(%1$s))";
        };
        return template.formatted(value.sql(), seed);
    }

    private static String bytes(String value) {
        return "hash_array_extended(ARRAY[coalesce(" + value + ", '')], %2$s # (%1$s IS NULL)::int4)";
    }

    private static String portable(Value value, String seed) {
        String bytes = value.type().equals("bytea")
                ? "coalesce(" + value.sql() + "::bytea, '')"
                : "convert_to(concat(" + value.sql() + "), 'UTF8')";
        return "('x' || encode(sha256(int8send(%s # num_nulls(%s)) || sha256(%s)), 'hex'))::bit(64)::int8"
                .formatted(seed, value.sql(), bytes);
    }
}
