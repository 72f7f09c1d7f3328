package etlbench.postgres;

import static etlbench.postgres.Sql.identifier;

import java.io.Serializable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The name of a table, sequence or other relation. */
public record TableName(String schema, String name) implements Serializable {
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

    // A record's own two are linked at run time, which would be a tenth of a small copy's time.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TableName table && name.equals(table.name) && schema.equals(table.schema);
    }

    @Override
    public int hashCode() {
        return 31 * schema.hashCode() + name.hashCode();
    }

    private static String readable(String part) {
        return PLAIN.matcher(part).matches() ? part : identifier(part);
    }
}
