package etlbench.schema;

import static java.util.stream.Collectors.joining;

import etlbench.postgres.Session;
import etlbench.postgres.Sql;
import etlbench.schema.Definitions.Entry;
import etlbench.schema.Definitions.Part;
import etlbench.schema.Identities.Identity;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Runs the catalog queries in the folder {@code definitions}. In them, {@code wanted(oid)} tests an object's OID. */
final class DefinitionQueries {
    /** Names come back qualified, and times in one zone, whatever the transaction has set. */
    static final String SETTINGS =
            "SET LOCAL search_path = pg_catalog; SET LOCAL TimeZone = 'UTC'; SET LOCAL work_mem = '64MB'";

    // Printing a definition opens its relation, so the filter has to come first. IS TRUE keeps the planner from making
    // it
    // a join that comes later, and OFFSET 0 keeps the test for an empty text from running before it.
    private static final Pattern WANTED = Pattern.compile("wanted(\\((?:[^()]|\\([^()]*\\))*\\))");
    private static final String FILTER = "($1 IN (TABLE wanted)) IS TRUE";

    private static final String SINCE = " -- since ";
    private static final long TYPES = 1247;
    private static final long ROUTINES = 1255;

    private DefinitionQueries() {}

    static List<Entry> entries(Session session, Collection<Identity> objects) {
        if (objects.isEmpty()) {
            return List.of();
        }
        Map<CatalogAddress, Identity> wanted = new HashMap<>();
        Set<String> scripts = new LinkedHashSet<>(List.of("access", "comments"));
        for (Identity object : objects) {
            wanted.put(CatalogAddress.of(object), object);
            scripts.addAll(scriptsFor(object));
        }
        String sql = "WITH wanted AS (SELECT unnest("
                + Sql.oids(objects.stream().map(Identity::oid).toList()) + ")) "
                + scripts.stream()
                        .map(
                                name -> "SELECT * FROM ("
                                        + WANTED.matcher(script(name, session.version()))
                                                .replaceAll(FILTER)
                                        + "OFFSET 0) entry(catalog, oid, part, name, part_catalog, part_oid, text) WHERE text <> ''")
                        .collect(joining(" UNION ALL "));
        List<Entry> entries = new ArrayList<>();
        Map<CatalogAddress, Identity> undescribed = new HashMap<>(wanted);
        session.soon(SETTINGS, sql, row -> {
            CatalogAddress address = new CatalogAddress(row.getLong(1), row.getLong(2));
            Identity object = wanted.get(address);
            Part part = Part.valueOf(row.getString(3));
            if (part == Part.OBJECT) {
                undescribed.remove(address);
            }
            return object != null
                    && entries.add(new Entry(
                            object, part, row.getString(4), row.getLong(5), row.getLong(6), row.getString(7)));
        });
        session.flush();
        for (Identity object : undescribed.values()) {
            entries.add(new Entry(object, Part.OBJECT, "", object.catalog(), object.oid(), "a plain " + object.type()));
        }
        return entries;
    }

    /** Planning the queries for kinds of object that are not there would take longer than running the rest. */
    private static List<String> scriptsFor(Identity object) {
        if (object.catalog() == Definition.RELATIONS) {
            return List.of("relations", "columns");
        } else if (object.catalog() == TYPES) {
            return List.of("types", "columns");
        } else if (object.catalog() == ROUTINES) {
            return List.of("routines");
        }
        return object.type().equals("schema") ? List.of() : List.of("others");
    }

    /** A line that ends in {@code -- since 14} is left out for older servers. */
    static String script(String name, int version) {
        String sql = Sql.script(DefinitionQueries.class, "definitions/" + name)
                .lines()
                .filter(line -> !line.contains(SINCE)
                        || version >= Integer.parseInt(line.substring(line.indexOf(SINCE) + SINCE.length())))
                .collect(joining("\n", "\n", "\n"));
        return sql.contains(":parts") ? sql.replace(":parts", script("parts", version)) : sql;
    }
}
