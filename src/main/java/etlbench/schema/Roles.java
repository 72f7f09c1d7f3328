package etlbench.schema;

import static etlbench.postgres.Sql.identifier;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import etlbench.postgres.Session;
import etlbench.postgres.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The roles that definitions name, and whether the target's role can act for them. */
public final class Roles {
    private static final long FIRST_USER_OID = 16384;
    private static final String NAMED_BY = """
            SELECT classid, objid, pg_get_userbyid(refobjid), deptype FROM pg_shdepend
            WHERE refclassid = 'pg_authid'::regclass AND dbid = (SELECT oid FROM pg_database WHERE datname = current_database())
              AND classid <> 'pg_largeobject'::regclass""";

    private static final String CREATING = """
            SELECT format('CREATE ROLE %%I%%s%%s%%s;', rolname, CASE WHEN rolcanlogin THEN ' LOGIN' END,
                          CASE WHEN NOT rolinherit THEN ' NOINHERIT' END, CASE WHEN rolbypassrls THEN ' BYPASSRLS' END)
            FROM pg_roles WHERE rolname = ANY (%1$s)
            UNION ALL
            SELECT format('GRANT %%I TO %%I;', granted, member)
            FROM (SELECT pg_get_userbyid(roleid) AS granted, pg_get_userbyid(member) AS member FROM pg_auth_members) m
            WHERE (granted = ANY (%1$s) OR member = ANY (%1$s)) AND granted = ANY (%2$s) AND member = ANY (%2$s)
            ORDER BY 1""";

    private final Session source;
    private final String administrator;
    private final Map<List<Long>, Set<String>> named = new HashMap<>();
    private final Set<String> present = new HashSet<>();
    private final Set<String> usable = new HashSet<>();
    private final Set<String> required = new TreeSet<>();
    private final Set<String> owners = new TreeSet<>();

    public Roles(Session source, Session target) {
        this.source = source;
        this.administrator = target.endpoint().user();
        source.each(NAMED_BY, row -> {
            if (!row.getString(4).equals("o")) {
                named.computeIfAbsent(List.of(row.getLong(1), row.getLong(2)), address -> new HashSet<>())
                        .add(row.getString(3));
            }
        });
        String mayBecome = target.version() >= 16 ? " AND pg_has_role(oid, 'SET')" : "";
        target.each("SELECT rolname, pg_has_role(oid, 'USAGE')" + mayBecome + " FROM pg_roles", row -> {
            present.add(row.getString(1));
            if (row.getBoolean(2)) {
                usable.add(row.getString(1));
            }
        });
    }

    /** Those in its grants or its policy. */
    public Set<String> namedBy(CatalogAddress object) {
        return named.getOrDefault(List.of(object.catalog(), object.oid()), Set.of());
    }

    /** Those in the grants on the schema {@code public} and on built-in objects. */
    public Set<String> namedByBuiltIns() {
        return named.entrySet().stream()
                .filter(entry -> entry.getKey().get(1) < FIRST_USER_OID)
                .flatMap(entry -> entry.getValue().stream())
                .collect(toSet());
    }

    public boolean exist(Collection<String> roles) {
        return present.containsAll(roles);
    }

    public void require(Collection<String> roles) {
        required.addAll(roles);
    }

    /** Handing an object to a role takes that role's rights. */
    public void requireAsOwner(String role) {
        required.add(role);
        owners.add(role);
    }

    /** What an administrator must do first, with the SQL for it. */
    public List<String> problems() {
        List<String> missing =
                required.stream().filter(role -> !present.contains(role)).toList();
        List<String> statements = new ArrayList<>();
        if (!missing.isEmpty()) {
            Set<String> all = new HashSet<>(present);
            all.addAll(missing);
            statements.addAll(source.texts(CREATING.formatted(Sql.texts(missing), Sql.texts(all))));
        }
        boolean superuser = usable.containsAll(present);
        List<String> foreign = owners.stream()
                .filter(role -> !superuser && !usable.contains(role))
                .toList();
        foreign.forEach(role -> statements.add("GRANT " + identifier(role) + " TO " + identifier(administrator) + ";"));
        if (statements.isEmpty()) {
            return List.of();
        }
        String lack = missing.isEmpty()
                ? administrator + " cannot hand objects to " + String.join(", ", foreign)
                : "The target lacks the roles " + String.join(", ", missing);
        return List.of(lack
                + ". Run this there, and set any passwords; or pass --no-owner to copy without owners and grants:"
                + statements.stream().map(statement -> "\n    " + statement).collect(joining()));
    }
}
