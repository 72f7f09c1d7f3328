package etlbench.postgres;

import static etlbench.postgres.Sql.identifier;

import java.util.regex.Pattern;

/** The name of a table, sequence or other relation. */
public record TableName(String schema, String name) {
    /** The server cuts a longer name short. */
    public static final int LONGEST_BYTES = 63;

    private static final Pattern PLAIN = Pattern.compile("[a-z_][a-z0-9_]*");

    /** Qualified and quoted, for a statement. */
    public String sql() {
        return identifier(schema) + "." + identifier(name);
    }

    /** For a message: quoted only where the name would be misread. */
    @Override
    public String toString() {
        return readable(schema) + "." + readable(name);
    }

    private static String readable(String part) {
        return PLAIN.matcher(part).matches() ? part : identifier(part);
    }
}
