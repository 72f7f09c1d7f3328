package etlbench.schema;

import static etlbench.postgres.Sql.identifier;
import static etlbench.postgres.Sql.literal;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import etlbench.postgres.Fingerprint;
import etlbench.postgres.Names;
import etlbench.postgres.Session;
import etlbench.postgres.TableName;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Rewrites a table's definitions for another name. Its indexes, keys and sequences are renamed with it, since their names
 * must be free in the schema, where the table of the old name may well be.
 */
public final class Renaming {
    private static final String NAME = "(?:\"(?:[^\"]|\"\")*+\"|[\\p{L}_][\\p{L}\\p{N}_$]*+)";

    // A string, which is text unless it is cast to regclass; or a name, and the word before it that says what it names.
    private static final Pattern TOKEN = Pattern.compile(
            "(?<string>'(?:[^']++|'')*+')(?<cast>::regclass)?|(?<before>\\b(?:CONSTRAINT|INDEX|CLUSTER ON) )?(?<name>"
                    + NAME + "(?:\\." + NAME + ")?)");

    private final TableName from;
    private final TableName to;
    private final Map<String, String> names = new HashMap<>();

    public Renaming(Session source, long table, TableName from, TableName to) {
        this.from = from;
        this.to = to;
        names.put(from.name(), to.name());
        for (String part : source.texts("""
                SELECT relname FROM pg_class JOIN pg_index ON indexrelid = oid WHERE indrelid = %1$d
                UNION SELECT relname FROM pg_class c JOIN pg_depend ON classid = c.tableoid AND objid = c.oid WHERE relkind = 'S' AND refobjid = %1$d
                UNION SELECT stxname FROM pg_statistic_ext WHERE stxrelid = %1$d""".formatted(table))) {
            names.put(
                    part,
                    to.name().equals(from.name())
                            ? part
                            : fitted(to.name()
                                    + (part.startsWith(from.name() + "_")
                                            ? part.substring(from.name().length())
                                            : "_" + part)));
        }
    }

    /** The server would cut a long name short, and two might then be the same. */
    private static String fitted(String name) {
        if (name.getBytes(UTF_8).length <= TableName.LONGEST_BYTES) {
            return name;
        }
        String start = name;
        while (start.getBytes(UTF_8).length > TableName.LONGEST_BYTES - 9) {
            start = start.substring(0, start.offsetByCodePoints(start.length(), -1));
        }
        return start + "_" + Fingerprint.of(name).substring(0, 8);
    }

    public String apply(String sql) {
        return TOKEN.matcher(sql).replaceAll(token -> Matcher.quoteReplacement(rewrite((Matcher) token)));
    }

    private String rewrite(Matcher token) {
        if (token.group("cast") != null) {
            String quoted = token.group("string");
            return renamed(quoted.substring(1, quoted.length() - 1).replace("''", "'"), false)
                    .map(name -> literal(name) + "::regclass")
                    .orElse(token.group());
        }
        String before = requireNonNullElse(token.group("before"), "");
        return token.group("name") == null
                ? token.group()
                : renamed(token.group("name"), !before.isEmpty())
                        .map(name -> before + name)
                        .orElse(token.group());
    }

    private Optional<String> renamed(String written, boolean mayBeBare) {
        return Names.parse(written).flatMap(name -> {
            String other = names.get(name.name());
            if (other != null && name.schema().equals(from.schema())) {
                return Optional.of(new TableName(to.schema(), other).sql());
            }
            boolean bare = other != null
                    && mayBeBare
                    && name.schema().isEmpty()
                    && !name.name().equals(from.name());
            return bare ? Optional.of(identifier(requireNonNull(other))) : Optional.empty();
        });
    }
}
