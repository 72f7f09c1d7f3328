package etlbench.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Keeps names and values text when they become part of a statement. */
public final class Sql {
    private Sql() {}

    /** Quotes a name. Control characters are escaped, so that the result is one line. */
    public static String identifier(String name) {
        String quoted = name.replace("\"", "\"\"");
        StringBuilder escaped = new StringBuilder();
        boolean control = false;
        for (int index = 0; index < quoted.length(); index++) {
            char character = quoted.charAt(index);
            if (character < ' ') {
                control = true;
                escaped.append('\\').append(HexFormat.of().toHexDigits(character));
            } else {
                escaped.append(character == '\\' ? "\\\\" : character);
            }
        }
        return control ? "U&\"" + escaped + '"' : '"' + quoted + '"';
    }

    public static String identifiers(List<String> names) {
        StringJoiner list = new StringJoiner(", ");
        for (String name : names) {
            list.add(identifier(name));
        }
        return list.toString();
    }

    public static String literal(@Nullable String value) {
        return value == null ? "NULL" : "E'" + value.replace("\\", "\\\\").replace("'", "''") + "'";
    }

    /** A file of SQL that lies beside a class. */
    public static String script(Class<?> owner, String name) {
        try (InputStream script = requireNonNull(owner.getResourceAsStream(name + ".sql"))) {
            return new String(script.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** An {@code oid[]} constant. */
    public static String oids(Collection<Long> oids) {
        StringJoiner array = new StringJoiner(",", "'{", "}'::pg_catalog.oid[]");
        for (long oid : oids) {
            array.add(Long.toString(oid));
        }
        return array.toString();
    }

    /** A {@code regclass[]} constant. A cast does not read the escapes that {@link #identifier} writes. */
    public static String relations(Collection<TableName> names) {
        UnaryOperator<String> quote = name -> '"' + name.replace("\"", "\"\"") + '"';
        return texts(names.stream()
                        .map(name -> quote.apply(name.schema()) + "." + quote.apply(name.name()))
                        .toList())
                + "::pg_catalog.regclass[]";
    }

    /** A {@code text[]} constant. */
    public static String texts(Collection<String> values) {
        StringJoiner array = new StringJoiner(",", "ARRAY[", "]::pg_catalog.text[]");
        for (String value : values) {
            array.add(literal(value));
        }
        return array.toString();
    }
}
