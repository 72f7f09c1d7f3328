package etlbench.schema;

import static etlbench.postgres.Sql.identifier;
import static etlbench.postgres.Sql.literal;
import static java.util.stream.Collectors.joining;

import etlbench.postgres.Session;
import etlbench.postgres.Sql;
import etlbench.schema.Identities.Identity;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Statements that give an object which stays in the target a property of its namesake on the source. */
public record AlterStatements(Session source, Session target) {
    private static final Pattern LIMITS = Pattern.compile("MINVALUE (-?\\d+) MAXVALUE (-?\\d+)");

    /** For those of the source's parts that are defaults or checks, the SQL that adds each, in order. */
    public Map<CatalogAddress, String> addingInlineParts(Collection<CatalogAddress> parts) {
        Map<CatalogAddress, String> statements = new LinkedHashMap<>();
        source.each(
                script("inline-parts")
                        .replace(
                                ":parts",
                                Sql.oids(parts.stream().map(CatalogAddress::oid).toList())),
                row -> statements.put(new CatalogAddress(row.getLong(1), row.getLong(2)), row.getString(3)));
        statements.keySet().retainAll(parts);
        return statements;
    }

    /** @param column empty for the options of the relation itself */
    public String storageOptions(Identity original, Identity copy, String column) {
        String query = script("storage-options");
        return Stream.concat(
                        target.list(query, row -> row.getString(2), copy.oid(), column).stream(),
                        source.list(query, row -> row.getString(1), original.oid(), column).stream())
                .map(clause -> "ALTER TABLE ONLY " + copy.name() + " " + clause + ";\n")
                .collect(joining());
    }

    /** A sequence keeps its position, unless that lies outside the new limits. */
    public String sequenceOptions(Identity copy, String options) {
        Matcher limits = LIMITS.matcher(options);
        boolean outside = limits.find()
                && target.holds("SELECT last_value NOT BETWEEN " + limits.group(1) + " AND " + limits.group(2)
                        + " FROM " + copy.name());
        return "ALTER SEQUENCE " + copy.name() + " " + options + (outside ? " RESTART" : "");
    }

    /** @param constraint such as {@code NOT NULL}; from version 18 on it may have a name and options */
    public String addingNotNull(Identity table, String column, String constraint) {
        int end = constraint.lastIndexOf("NOT NULL") + "NOT NULL".length();
        return "ALTER TABLE " + table.name()
                + (target.version() < 18 || constraint.equals("NOT NULL")
                        ? " ALTER " + identifier(column) + " SET NOT NULL"
                        : " ADD " + constraint.substring(0, end) + " " + identifier(column)
                                + constraint.substring(end));
    }

    public static String rowSecurity(Identity table, String state) {
        return "ALTER TABLE ONLY " + table.name() + (state.contains("ENABLED") ? " ENABLE" : " DISABLE")
                + " ROW LEVEL SECURITY, " + (state.contains("FORCED") ? "" : "NO ") + "FORCE ROW LEVEL SECURITY";
    }

    /** @param subject as COMMENT ON takes it */
    public static String comment(String subject, @Nullable String text) {
        return "COMMENT ON " + subject + " IS " + literal(text);
    }

    private static String script(String name) {
        return Sql.script(AlterStatements.class, name);
    }
}
