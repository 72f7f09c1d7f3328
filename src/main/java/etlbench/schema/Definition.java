package etlbench.schema;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * One entry of a dump: the SQL that makes an object, or a part of one.
 *
 * @param catalog the OID of the system catalog that holds the object, or 0 for such things as grants and comments
 * @param kind pg_dump's word for it, such as {@code TABLE} or {@code FK CONSTRAINT}
 * @param needs the entries that must come first
 * @param sql complete in itself, with the tablespace and access method that it expects
 */
public record Definition(
        int id,
        long catalog,
        long oid,
        String kind,
        String schema,
        String name,
        String owner,
        List<Integer> needs,
        String sql) {
    /** The OID of {@code pg_class}. */
    public static final long RELATIONS = 1259;

    /** The line that says where a table or an index goes. */
    public static final Pattern TABLESPACE = Pattern.compile("(?m)^SET LOCAL default_tablespace = (.*);$");

    public CatalogAddress address() {
        return new CatalogAddress(catalog, oid);
    }

    /** Some views are dumped as a stand-in, which such a rule later replaces. */
    public boolean isViewQuery() {
        return isKind("RULE") && name.endsWith(" _RETURN");
    }

    public boolean isRelation(Collection<Long> oids) {
        return catalog == RELATIONS && oids.contains(oid);
    }

    public boolean isKind(String... kinds) {
        return Arrays.asList(kinds).contains(kind);
    }

    /** Such as {@code index public.film_title}. */
    @Override
    public String toString() {
        return kind.toLowerCase(Locale.ROOT)
                        .replace("fk constraint", "foreign key")
                        .replace("acl", "grants on") + " " + (schema.equals("-") || isKind("ACL") ? "" : schema + ".")
                + name;
    }
}
