package etlbench.postgres;

import etlbench.failure.Failure;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Works out which relation a user means by a name. */
public final class Names {
    private static final String PART = "(?:U&)?\"(?:[^\"]|\"\")+\"|[^\".\\s]+";
    private static final Pattern NAME = Pattern.compile("(?:(" + PART + ")\\.)?(" + PART + ")");
    private static final Pattern ESCAPE = Pattern.compile("\\\\(\\\\|\\p{XDigit}{4})");

    // An empty schema stands for the first on the search path that has such a name.
    private static final String LOOK_UP = """
            SELECT DISTINCT ON (wanted.number) wanted.number, c.oid
            FROM ROWS FROM (pg_catalog.unnest(%s), pg_catalog.unnest(%s)) WITH ORDINALITY wanted(schema, name, number)
            JOIN pg_catalog.pg_class c ON c.relname = wanted.name::name
            JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
            WHERE n.nspname = wanted.schema::name OR (wanted.schema = '' AND pg_catalog.pg_table_is_visible(c.oid))""";

    private Names() {}

    /** Reads a name by SQL's rules: folded to lower case unless quoted. The schema is empty if it has none. */
    public static Optional<TableName> parse(String written) {
        Matcher name = NAME.matcher(written.strip());
        return name.matches()
                ? Optional.of(
                        new TableName(name.group(1) == null ? "" : unquote(name.group(1)), unquote(name.group(2))))
                : Optional.empty();
    }

    private static String unquote(String part) {
        if (!part.endsWith("\"")) {
            // The server folds only ASCII.
            char[] letters = part.toCharArray();
            for (int index = 0; index < letters.length; index++) {
                letters[index] = letters[index] < 128 ? Character.toLowerCase(letters[index]) : letters[index];
            }
            return new String(letters);
        }
        String name = part.substring(part.indexOf('"') + 1, part.length() - 1).replace("\"\"", "\"");
        return part.startsWith("\"")
                ? name
                : ESCAPE.matcher(name)
                        .replaceAll(escape -> Matcher.quoteReplacement(
                                escape.group(1).equals("\\")
                                        ? "\\"
                                        : Character.toString(Integer.parseInt(escape.group(1), 16))));
    }

    /**
     * The OIDs of the named relations, each once. A name that SQL's rules do not find is tried as it is spelt, since a
     * shell takes the quotes off {@code "Album"}.
     */
    public static List<Long> resolve(Session session, List<String> names) {
        Set<Long> oids = new LinkedHashSet<>();
        List<Optional<Long>> found = names.isEmpty() ? List.of() : lookUp(session, names);
        for (int index = 0; index < names.size(); index++) {
            String name = names.get(index);
            oids.add(found.get(index)
                    .orElseThrow(() -> Failure.refused("There is no table " + name + " in " + session.endpoint()
                            + ". Check the name, or put its schema in front.")));
        }
        return List.copyOf(oids);
    }

    /** The same for one name that may not exist. */
    public static Optional<Long> find(Session session, String name) {
        return lookUp(session, List.of(name)).get(0);
    }

    private static List<Optional<Long>> lookUp(Session session, List<String> names) {
        List<String> schemas = new ArrayList<>();
        List<String> relations = new ArrayList<>();
        for (String name : names) {
            int dot = name.indexOf('.');
            TableName exact = new TableName("", name);
            for (TableName reading : List.of(
                    parse(name).orElse(exact),
                    exact,
                    new TableName(name.substring(0, Math.max(0, dot)), name.substring(dot + 1)))) {
                schemas.add(reading.schema());
                relations.add(reading.name());
            }
        }
        TreeMap<Integer, Long> found = new TreeMap<>();
        session.soon(
                Session.USERS_SEARCH_PATH,
                LOOK_UP.formatted(Sql.texts(schemas), Sql.texts(relations)),
                row -> found.put(row.getInt(1) - 1, row.getLong(2)));
        session.flush();
        int readings = schemas.size() / names.size();
        List<Optional<Long>> oids = new ArrayList<>();
        for (int index = 0; index < names.size(); index++) {
            oids.add(found.subMap(index * readings, (index + 1) * readings).values().stream()
                    .findFirst());
        }
        return oids;
    }
}
