-- Rows of: subject, SQL, the roles that it names, and whether it is about access. The parameter is the target's name.
WITH this AS (SELECT *, quote_ident(?) AS target FROM pg_database WHERE datname = current_database()),
role AS (SELECT oid, rolname::text AS name FROM pg_roles)
SELECT subject, sql, roles, access FROM this, LATERAL (
    -- FROM CURRENT takes a value as it is stored, where a list such as search_path would need quoting of its own.
    -- The session's own value comes back at once, since a timeout or a lax commit would apply to the copy's last steps.
    SELECT 1, format('the setting %s%s', setting, ' for ' || role.name),
           format('SELECT set_config(''bench.before'', coalesce(current_setting(%1$L, true), ''''), true), set_config(%1$L, %2$L, true);'
                  || 'ALTER %3$s SET %4$s FROM CURRENT; SELECT set_config(%1$L, current_setting(''bench.before''), true)',
                  setting, substr(entry, length(setting) + 2),
                  CASE WHEN role.name IS NULL THEN 'DATABASE ' || target ELSE format('ROLE %I IN DATABASE %s', role.name, target) END,
                  (SELECT string_agg(quote_ident(part), '.') FROM unnest(string_to_array(setting, '.')) part)),
           array_remove(ARRAY[role.name], NULL), role.name IS NOT NULL
    FROM pg_db_role_setting LEFT JOIN role ON role.oid = setrole, unnest(setconfig) entry, split_part(entry, '=', 1) setting
    WHERE setdatabase = this.oid
    UNION ALL
    SELECT 2, 'the database''s comment', format('COMMENT ON DATABASE %s IS %L', target, comment), '{}', false
    FROM shobj_description(this.oid, 'pg_database') comment WHERE comment IS NOT NULL AND this.datname <> 'postgres'
    UNION ALL
    SELECT 3, 'the database''s connection limit', format('ALTER DATABASE %s CONNECTION LIMIT %s', target, datconnlimit), '{}', false
    WHERE datconnlimit >= 0
    UNION ALL
    SELECT 4, 'the database''s owner', format('ALTER DATABASE %s OWNER TO %I', target, name), ARRAY[name], true
    FROM role WHERE role.oid = datdba
    UNION ALL
    SELECT 5, 'the database''s grants',
           format('REVOKE ALL ON DATABASE %s FROM PUBLIC;', target) || coalesce(string_agg(
               format('GRANT %s ON DATABASE %s TO %s%s;', privilege_type, target, coalesce(quote_ident(name), 'PUBLIC'),
                      CASE WHEN is_grantable THEN ' WITH GRANT OPTION' END), '' ORDER BY ordinality), ''),
           coalesce(array_agg(DISTINCT name) FILTER (WHERE name IS NOT NULL), '{}'), true
    FROM aclexplode(datacl) WITH ORDINALITY LEFT JOIN role ON role.oid = grantee WHERE grantee <> datdba
    HAVING datacl IS NOT NULL
) statement(position, subject, sql, roles, access)
ORDER BY position, subject
