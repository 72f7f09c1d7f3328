package etlbench.schema;

import static etlbench.postgres.Sql.identifier;
import static java.util.stream.Collectors.joining;

import etlbench.postgres.Session;
import etlbench.postgres.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The grants on one object and on its columns. Role names are quoted. */
public final class Grants {
    private static final int VERSION_WITH_MAINTAIN = 17;

    private record Grant(
            @Nullable String column, String grantor, String grantee, String privileges, boolean grantable) {
        String onColumn() {
            return column == null ? "" : " (" + identifier(column) + ")";
        }
    }

    private final List<Grant> grants = new ArrayList<>();
    private String object = "";
    private String owner = "";

    private Grants(Session session, CatalogAddress address) {
        session.each(
                Sql.script(Grants.class, "grants"),
                row -> {
                    object = row.getString(1);
                    owner = row.getString(2);
                    if (row.getString(4) != null) {
                        grants.add(new Grant(
                                row.getString(3),
                                row.getString(4),
                                row.getString(5),
                                row.getString(6),
                                row.getBoolean(7)));
                    }
                },
                address.catalog(),
                address.oid());
    }

    /** The SQL that gives the target's object exactly the source's grants, once it has the source's owner. */
    public static String matching(Session source, CatalogAddress original, Session target, CatalogAddress copy) {
        Grants wanted = new Grants(source, original);
        return new Grants(target, copy).revoking(wanted.owner) + wanted.granting(target.version());
    }

    /**
     * The SQL that gives an object the grants that it has now, after it has been made anew and handed to its present owner.
     *
     * @param defaultGrantees the roles, quoted, to which default privileges may open the new object
     * @param keepsColumn whether the new object has a column
     */
    public static String restoring(
            Session target, CatalogAddress address, List<String> defaultGrantees, Predicate<String> keepsColumn) {
        Grants present = new Grants(target, address);
        if (present.object.isEmpty()) {
            return "";
        }
        present.grants.removeIf(grant -> grant.column() != null && !keepsColumn.test(grant.column()));
        return "REVOKE ALL ON " + present.object + " FROM PUBLIC, " + present.owner
                + defaultGrantees.stream().map(role -> ", " + role).collect(joining()) + ";\n"
                + present.granting(target.version());
    }

    /** Last first, so that a grant which was passed on goes before the one that allowed it. */
    private String revoking(String newOwner) {
        StringBuilder sql = new StringBuilder();
        for (int index = grants.size() - 1; index >= 0; index--) {
            Grant grant = grants.get(index);
            String grantee = grant.grantee().equals(owner) ? owner + ", " + newOwner : grant.grantee();
            sql.append(asGrantor(grant, "REVOKE ALL" + grant.onColumn() + " ON " + object + " FROM " + grantee));
        }
        return sql.toString();
    }

    private String granting(int version) {
        StringBuilder sql = new StringBuilder();
        for (Grant grant : grants) {
            String privileges = Stream.of(grant.privileges().split(","))
                    .filter(privilege -> version >= VERSION_WITH_MAINTAIN || !privilege.equals("MAINTAIN"))
                    .map(privilege -> privilege + grant.onColumn())
                    .collect(joining(", "));
            if (!privileges.isEmpty()) {
                sql.append(asGrantor(
                        grant,
                        "GRANT " + privileges + " ON " + object + " TO " + grant.grantee()
                                + (grant.grantable() ? " WITH GRANT OPTION" : "")));
            }
        }
        return sql.toString();
    }

    private String asGrantor(Grant grant, String statement) {
        return grant.grantor().equals(owner)
                ? statement + ";\n"
                : "SET ROLE " + grant.grantor() + "; " + statement + "; RESET ROLE;\n";
    }
}
