package etlbench.schema;

import static etlbench.postgres.Sql.identifier;
import static etlbench.postgres.Sql.literal;
import static java.util.stream.Collectors.joining;

import etlbench.postgres.Session;
import etlbench.postgres.Sql;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Adapts a definition so that its object ends up with the source's owner and grants, whoever runs it. */
public final class Handover {
    // Only a superuser can give an object to a role that may not create in its schema, so that right is lent meanwhile.
    private static final String LEND = """
            DO %s;
            %s
            DO %s;
            """;

    // The roles to which this role's default privileges would open a new object.
    private static final String DEFAULT_GRANTEES = """
            SELECT DISTINCT coalesce(rolname::text, '') FROM pg_default_acl
            LEFT JOIN LATERAL aclexplode(defaclacl) ON true LEFT JOIN pg_roles r ON r.oid = grantee
            WHERE defaclrole = (SELECT oid FROM pg_roles WHERE rolname = current_user)""";

    private static final Map<String, String> GRANTABLE = Map.of(
            "table",
            "TABLE",
            "view",
            "TABLE",
            "materialized view",
            "TABLE",
            "foreign table",
            "TABLE",
            "sequence",
            "SEQUENCE",
            "function",
            "ROUTINE",
            "procedure",
            "ROUTINE",
            "aggregate",
            "ROUTINE",
            "type",
            "TYPE",
            "schema",
            "SCHEMA");

    private final boolean superuser;
    private final List<String> defaultGrantees;

    public Handover(Session target) {
        this.superuser = target.holds("SELECT current_setting('is_superuser')::bool");
        this.defaultGrantees = target.texts(DEFAULT_GRANTEES);
    }

    /** @param identity the object that the SQL makes, if it is one that can carry grants */
    public String adapt(String sql, Definition definition, String schema, Optional<Identities.Identity> identity) {
        if (definition.isKind("ACL")) {
            // A grant that someone passed on is made in that role's name.
            return sql.replaceAll("(?m)^(SET|RESET) SESSION AUTHORIZATION\\b", "$1 ROLE");
        }
        String adapted = sql
                + identity.map(object -> withoutDefaultGrants(object, definition.owner()))
                        .orElse("");
        return sql.contains(" OWNER TO ") ? lendingCreate(adapted, schema, definition.owner()) : adapted;
    }

    /** The roles, quoted, to which this role's default privileges may open a new object. */
    public List<String> defaultGrantees() {
        return defaultGrantees.stream()
                .filter(role -> !role.isEmpty())
                .map(Sql::identifier)
                .toList();
    }

    /** Wraps SQL that gives an object of this schema to a role. The schema is empty for an object that lies in none. */
    public String lendingCreate(String sql, String schema, String role) {
        if (superuser || schema.isEmpty()) {
            return sql;
        }
        String privilege = "CREATE ON SCHEMA " + identifier(schema);
        String owner = identifier(role);
        String lend = "BEGIN IF set_config('bench.lent', (NOT has_schema_privilege(" + literal(role)
                + ", " + literal(schema) + ", 'CREATE'))::text, true)::bool THEN GRANT " + privilege + " TO " + owner
                + "; END IF; END";
        String takeBack = "BEGIN IF current_setting('bench.lent')::bool THEN REVOKE " + privilege + " FROM " + owner
                + "; END IF; END";
        return LEND.formatted(literal(lend), sql, literal(takeBack));
    }

    /** A dump's grants start from the server's defaults, not from this role's. */
    private String withoutDefaultGrants(Identities.Identity object, String owner) {
        String kind = GRANTABLE.get(object.type());
        if (kind == null || defaultGrantees.isEmpty()) {
            return "";
        }
        String on = " ON " + kind + " " + object.name();
        String others = defaultGrantees.stream()
                .filter(role -> !role.isEmpty() && !role.equals(owner))
                .map(role -> ", " + identifier(role))
                .collect(joining());
        return "REVOKE ALL" + on + " FROM PUBLIC" + others + ";\n"
                + (kind.equals("ROUTINE") || kind.equals("TYPE") ? "GRANT ALL" + on + " TO PUBLIC;\n" : "");
    }
}
