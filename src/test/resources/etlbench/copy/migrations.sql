-- Schema changes that could be made to this database, as rows of: kind, SQL. Some of them will fail.
-- The text :n stands for a number that has not been used yet.
WITH space AS (
    SELECT oid, oid::regnamespace AS s FROM pg_namespace WHERE nspname !~ '^(pg_|information_schema)'
), own AS (
    SELECT classid, objid FROM pg_depend WHERE deptype IN ('e', 'i') AND objsubid = 0
), relation AS (
    SELECT c.oid, c.oid::regclass AS t, s, relkind, relispartition FROM pg_class c JOIN space ON space.oid = relnamespace
), tab AS (
    SELECT * FROM relation WHERE relkind IN ('r', 'p')
), col AS (
    SELECT tab.*, quote_ident(attname) AS c, atttypid::regtype AS type, attnotnull, atthasdef, attnum
    FROM tab JOIN pg_attribute ON attrelid = tab.oid AND attnum > 0 AND NOT attisdropped
), number AS (
    SELECT * FROM col WHERE type IN ('int', 'smallint', 'bigint')
), routine AS (
    SELECT p.oid, p.oid::regprocedure AS f, prokind, prorettype::regtype AS returns, provolatile, proargtypes, p.oid::regproc AS name
    FROM pg_proc p JOIN space ON space.oid = pronamespace WHERE (p.tableoid, p.oid) NOT IN (TABLE own)
), type AS (
    SELECT y.oid, y.oid::regtype AS y, typtype FROM pg_type y JOIN space ON space.oid = typnamespace WHERE (y.tableoid, y.oid) NOT IN (TABLE own)
), con AS (
    SELECT t, quote_ident(conname) AS k, contype, convalidated FROM pg_constraint JOIN tab ON tab.oid = conrelid WHERE contype IN ('c', 'f', 'p', 'u', 'x')
), ind AS (
    SELECT t, indexrelid::regclass AS i, quote_ident(relname) AS name FROM pg_index JOIN relation ON relation.oid = indrelid JOIN pg_class c ON c.oid = indexrelid
), trig AS (
    SELECT t, quote_ident(tgname) AS g FROM pg_trigger JOIN tab ON tab.oid = tgrelid WHERE NOT tgisinternal
), role AS (
    SELECT unnest(ARRAY['alice', 'bob']) AS r
)
SELECT 'add a table', format('CREATE TABLE %s.t:n (id serial PRIMARY KEY, note text NOT NULL CHECK (note <> '''')); INSERT INTO %1$s.t:n (note) VALUES (''a''), (''b'')', s) FROM space
UNION ALL SELECT 'add a child table', format('CREATE TABLE t:n (id int GENERATED ALWAYS AS IDENTITY, parent int REFERENCES %s (%s)); INSERT INTO t:n (parent) SELECT min(%2$s) FROM %1$s', t, c) FROM number WHERE attnum = 1
UNION ALL SELECT 'add an inheritance child', format('CREATE TABLE t:n (more:n text) INHERITS (%s); INSERT INTO t:n SELECT * FROM %1$s LIMIT 2', t) FROM tab WHERE relkind = 'r' AND NOT relispartition
UNION ALL SELECT 'end an inheritance', format('ALTER TABLE %s NO INHERIT %s', t, inhparent::regclass) FROM tab JOIN pg_inherits ON inhrelid = oid AND NOT relispartition
UNION ALL SELECT 'drop a table', format('DROP TABLE %s CASCADE', t) FROM tab WHERE relkind = 'r'
UNION ALL SELECT 'rename a relation', format('ALTER TABLE %s RENAME TO r:n', t) FROM relation WHERE relkind NOT IN ('i', 'I')
UNION ALL SELECT 'move a relation', format('CREATE SCHEMA s:n; ALTER TABLE %s SET SCHEMA s:n', t) FROM relation WHERE relkind NOT IN ('i', 'I')
UNION ALL SELECT 'turn a view into a table', format('CREATE TABLE t:n AS TABLE %s LIMIT 3; DROP VIEW %1$s CASCADE; CREATE TABLE %1$s AS TABLE t:n; DROP TABLE t:n', t) FROM relation WHERE relkind = 'v'
UNION ALL SELECT 'turn a table into a view', format('ALTER TABLE %s RENAME TO t:n; CREATE VIEW %1$s AS TABLE %s.t:n', t, s) FROM tab
UNION ALL SELECT 'add a partition', format('CREATE TABLE t:n PARTITION OF %s %s', t, bound) FROM tab,
    unnest(ARRAY['DEFAULT', 'FOR VALUES FROM (:n000) TO (:n999)', 'FOR VALUES FROM (''3:n-01-01'') TO (''3:n-02-01'')']) bound WHERE relkind = 'p'
UNION ALL SELECT 'drop a partition', format('DROP TABLE %s CASCADE', t) FROM tab WHERE relispartition
UNION ALL SELECT 'detach a partition', format('ALTER TABLE %s DETACH PARTITION %s', inhparent::regclass, t) FROM tab JOIN pg_inherits ON inhrelid = oid AND relispartition
UNION ALL SELECT 'add a column', format('ALTER TABLE %s ADD c:n %s', t, d) FROM tab, unnest(ARRAY['text', 'int NOT NULL DEFAULT 7', 'serial']) d
UNION ALL SELECT 'add a column of a type', format('ALTER TABLE %s ADD c:n %s', t, y) FROM tab, type
UNION ALL SELECT 'add a generated column', format('ALTER TABLE %s ADD c:n bigint GENERATED ALWAYS AS (%s + 1) STORED', t, c) FROM number
UNION ALL SELECT 'drop a column', format('ALTER TABLE %s DROP %s CASCADE', t, c) FROM col WHERE attnum > 1
UNION ALL SELECT 'rename a column', format('ALTER TABLE %s RENAME %s TO c:n', t, c) FROM col
UNION ALL SELECT 'widen a column', format('ALTER TABLE %s ALTER %s TYPE bigint', t, c) FROM number WHERE type <> 'bigint'::regtype
UNION ALL SELECT 'set a default', format('ALTER TABLE %s ALTER %s SET DEFAULT :n', t, c) FROM number
UNION ALL SELECT 'set a default from a sequence', format('CREATE SEQUENCE %s.q:n OWNED BY %s.%s; ALTER TABLE %2$s ALTER %3$s SET DEFAULT nextval(''%1$s.q:n'')', s, t, c) FROM number
UNION ALL SELECT 'drop a default', format('ALTER TABLE %s ALTER %s DROP DEFAULT', t, c) FROM col WHERE atthasdef
UNION ALL SELECT 'switch NOT NULL', format('ALTER TABLE %s ALTER %s %s NOT NULL', t, c, CASE WHEN attnotnull THEN 'DROP' ELSE 'SET' END) FROM col
UNION ALL SELECT 'set a column option', format('ALTER TABLE %s ALTER %s SET %s', t, c, o) FROM col, unnest(ARRAY['STATISTICS :n', 'STORAGE EXTERNAL', '(n_distinct = :n)']) o
UNION ALL SELECT 'set a table option', format('ALTER TABLE %s %s', t, o) FROM tab,
    unnest(ARRAY['SET (fillfactor = 77)', 'RESET (fillfactor)', 'SET (toast.autovacuum_enabled = off)', 'SET UNLOGGED', 'SET LOGGED', 'REPLICA IDENTITY FULL', 'SET WITHOUT CLUSTER']) o
UNION ALL SELECT 'use an index', format('ALTER TABLE %s %s %s', t, o, name) FROM ind, unnest(ARRAY['CLUSTER ON', 'REPLICA IDENTITY USING INDEX']) o
UNION ALL SELECT 'add a check', format('ALTER TABLE %s ADD CONSTRAINT k:n CHECK (%s <> -:n) %s', t, c, v) FROM number, unnest(ARRAY['', 'NOT VALID']) v
UNION ALL SELECT 'add a key', format('ALTER TABLE %s ADD CONSTRAINT k:n UNIQUE (%s)', t, string_agg(c, ', ' ORDER BY attnum)) FROM col WHERE attnum <= 2 GROUP BY t
UNION ALL SELECT 'add a foreign key', format('ALTER TABLE %s ADD CONSTRAINT k:n FOREIGN KEY (%s) REFERENCES %s %s', a.t, a.c, b.t, v)
    FROM number a JOIN number b ON a.c = b.c AND b.attnum = 1, unnest(ARRAY['', 'NOT VALID', 'ON DELETE CASCADE DEFERRABLE']) v
UNION ALL SELECT 'drop a constraint', format('ALTER TABLE %s DROP CONSTRAINT %s CASCADE', t, k) FROM con
UNION ALL SELECT 'rename a constraint', format('ALTER TABLE %s RENAME CONSTRAINT %s TO k:n', t, k) FROM con WHERE contype <> 'f' OR t::oid IN (SELECT oid FROM tab WHERE NOT relispartition)
UNION ALL SELECT 'validate a constraint', format('ALTER TABLE %s VALIDATE CONSTRAINT %s', t, k) FROM con WHERE NOT convalidated AND t::oid NOT IN (SELECT inhrelid FROM pg_inherits)
UNION ALL SELECT 'add an index', format('CREATE INDEX i:n ON %s (%s)', t, c) FROM col
UNION ALL SELECT 'index a function', format('CREATE FUNCTION f:n(bigint) RETURNS bigint IMMUTABLE LANGUAGE sql AS ''SELECT $1 + 1''; CREATE INDEX i:n ON %s (f:n(%s))', t, c) FROM number
UNION ALL SELECT 'drop an index', format('DROP INDEX %s CASCADE', i) FROM ind
UNION ALL SELECT 'change an index', format('ALTER INDEX %s %s', i, o) FROM ind, unnest(ARRAY['RENAME TO i:n', 'SET (fillfactor = 66)']) o
UNION ALL SELECT 'add statistics', format('CREATE STATISTICS x:n ON %s FROM %s', string_agg(c, ', '), t) FROM number GROUP BY t
UNION ALL SELECT 'drop statistics', format('DROP STATISTICS %s.%I', stxnamespace::regnamespace, stxname) FROM pg_statistic_ext
UNION ALL SELECT 'add a view', format('CREATE %s v:n AS SELECT *, 1 AS one:n FROM %s LIMIT 5', k, t) FROM relation, unnest(ARRAY['VIEW', 'MATERIALIZED VIEW']) k WHERE relkind IN ('r', 'p', 'v')
UNION ALL SELECT 'replace a view', format('CREATE OR REPLACE VIEW %s %s AS SELECT *%s FROM (%s) old', t, o, more, rtrim(pg_get_viewdef(oid), ';'))
    FROM relation, unnest(ARRAY['', ', 1 AS c:n']) more, unnest(ARRAY['', 'WITH (security_barrier)']) o WHERE relkind = 'v'
UNION ALL SELECT 'make a view anew', format('DROP %s %s CASCADE; CREATE %1$s %2$s AS SELECT :n AS other', CASE relkind WHEN 'v' THEN 'VIEW' ELSE 'MATERIALIZED VIEW' END, t) FROM relation WHERE relkind IN ('v', 'm')
UNION ALL SELECT 'drop a view', format('DROP %s %s CASCADE', CASE relkind WHEN 'v' THEN 'VIEW' ELSE 'MATERIALIZED VIEW' END, t) FROM relation WHERE relkind IN ('v', 'm')
UNION ALL SELECT 'add a function', format('CREATE FUNCTION f:n(r %s) RETURNS text LANGUAGE sql AS ''SELECT r::text''', t) FROM tab
UNION ALL SELECT 'change a function', format('ALTER FUNCTION %s %s', f, o) FROM routine, unnest(ARRAY['COST :n', 'SET work_mem = ''5MB''', 'RENAME TO f:n']) o
    WHERE prokind = 'f' AND (o !~ 'RENAME' OR returns = 'trigger'::regtype OR name::text ~ '^f\d')
UNION ALL SELECT 'change what a function returns', format('DROP FUNCTION %s CASCADE; CREATE FUNCTION %1$s RETURNS numeric LANGUAGE sql AS ''SELECT :n.0''', f) FROM routine WHERE prokind = 'f'
UNION ALL SELECT 'drop a function', format('DROP ROUTINE %s CASCADE', f) FROM routine
UNION ALL SELECT 'add a trigger', format('CREATE FUNCTION f:n() RETURNS trigger LANGUAGE plpgsql AS ''BEGIN RAISE ''''a trigger fired''''; END'';'
    || 'CREATE TRIGGER g:n AFTER DELETE OR UPDATE ON %s FOR EACH ROW EXECUTE FUNCTION f:n()', t) FROM tab
UNION ALL SELECT 'switch a trigger', format('ALTER TABLE %s %s TRIGGER %s', t, o, g) FROM trig, unnest(ARRAY['DISABLE', 'ENABLE', 'ENABLE ALWAYS']) o
UNION ALL SELECT 'drop a trigger', format('DROP TRIGGER %s ON %s', g, t) FROM trig
UNION ALL SELECT 'add a rule', format('CREATE RULE u:n AS ON DELETE TO %s DO INSTEAD NOTHING', t) FROM tab
UNION ALL SELECT 'drop a rule', format('DROP RULE %I ON %s', rulename, t) FROM pg_rewrite JOIN tab ON tab.oid = ev_class
UNION ALL SELECT 'add a policy', format('CREATE POLICY p:n ON %s TO alice USING (%s IN (SELECT %s FROM %s))', a.t, a.c, b.c, b.t) FROM number a, number b WHERE a.attnum = 1 AND b.attnum = 1
UNION ALL SELECT 'change a policy', format(o, polname, t) FROM pg_policy JOIN tab ON tab.oid = polrelid, unnest(ARRAY['DROP POLICY %I ON %s', 'ALTER POLICY %I ON %s TO bob']) o
UNION ALL SELECT 'switch row security', format('ALTER TABLE %s %s ROW LEVEL SECURITY', t, o) FROM tab, unnest(ARRAY['ENABLE', 'DISABLE', 'FORCE']) o
UNION ALL SELECT 'add a type', unnest(ARRAY['CREATE TYPE y:n AS ENUM (''a'', ''b'')', 'CREATE TYPE y:n AS (a int, b text)', 'CREATE DOMAIN y:n AS int CHECK (VALUE > 0)'])
UNION ALL SELECT 'add a label', format('ALTER TYPE %s ADD VALUE ''l:n'' BEFORE %L', y, enumlabel) FROM type JOIN pg_enum ON enumtypid = type.oid
UNION ALL SELECT 'rename a label', format('ALTER TYPE %s RENAME VALUE %L TO ''l:n''', y, enumlabel) FROM type JOIN pg_enum ON enumtypid = type.oid
UNION ALL SELECT 'change a domain', format('ALTER DOMAIN %s %s', y, o) FROM type, unnest(ARRAY['ADD CONSTRAINT k:n CHECK (VALUE::text <> ''x'')', 'SET DEFAULT 2000']) o WHERE typtype = 'd'
UNION ALL SELECT 'add an attribute', format('ALTER TYPE %s ADD ATTRIBUTE a:n int', y) FROM type WHERE typtype = 'c'
UNION ALL SELECT 'rename a type', format('ALTER TYPE %s RENAME TO y:n', y) FROM type WHERE typtype <> 'r'
UNION ALL SELECT 'change a sequence', format('ALTER SEQUENCE %s %s', t, o) FROM relation, unnest(ARRAY['INCREMENT 3', 'CACHE :n', 'MAXVALUE :n0000', 'OWNED BY NONE']) o WHERE relkind = 'S'
UNION ALL SELECT 'comment', format('COMMENT ON %s IS %s', subject, text) FROM (
    SELECT 'TABLE ' || t FROM tab UNION ALL SELECT format('COLUMN %s.%s', t, c) FROM col WHERE attnum = 1 UNION ALL SELECT 'ROUTINE ' || f FROM routine
    UNION ALL SELECT 'TYPE ' || y FROM type UNION ALL SELECT 'SCHEMA ' || s FROM space UNION ALL SELECT 'INDEX ' || i FROM ind
    UNION ALL SELECT format('CONSTRAINT %s ON %s', k, t) FROM con WHERE t::oid NOT IN (SELECT inhrelid FROM pg_inherits)) s(subject), unnest(ARRAY['''it''''s :n''']) text
UNION ALL SELECT 'remove a comment', format('COMMENT ON %s %s IS NULL', replace(i.type, 'table ', ''), i.identity) FROM pg_description, pg_identify_object(classoid, objoid, objsubid) i
    WHERE objoid >= 16384 AND (classoid, objoid) NOT IN (TABLE own) AND i.type <> 'extension'
UNION ALL SELECT 'grant', format('GRANT %s TO %s', what, r) FROM role, (
    SELECT 'SELECT, UPDATE ON ' || t FROM relation UNION ALL SELECT format('SELECT (%s) ON %s', c, t) FROM col WHERE attnum = 1
    UNION ALL SELECT 'EXECUTE ON ROUTINE ' || f FROM routine UNION ALL SELECT 'USAGE ON SCHEMA ' || s FROM space UNION ALL SELECT 'USAGE ON TYPE ' || y FROM type) g(what)
UNION ALL SELECT 'revoke', format('REVOKE ALL ON %s FROM %s', t, grantee::regrole) FROM relation JOIN pg_class USING (oid), aclexplode(relacl) WHERE grantee <> relowner
UNION ALL SELECT 'revoke from everyone', format('REVOKE ALL ON ROUTINE %s FROM PUBLIC', f) FROM routine
UNION ALL SELECT 'change an owner', format('ALTER %s OWNER TO %s', subject, r) FROM role, (
    SELECT 'TABLE ' || t FROM relation WHERE relkind IN ('r', 'p', 'S') UNION ALL SELECT 'ROUTINE ' || f FROM routine UNION ALL SELECT 'TYPE ' || y FROM type) s(subject)
UNION ALL SELECT 'change default privileges', format('ALTER DEFAULT PRIVILEGES %s', o) FROM unnest(ARRAY[
    'GRANT SELECT ON TABLES TO alice', 'REVOKE SELECT ON TABLES FROM alice', 'IN SCHEMA public GRANT USAGE ON SEQUENCES TO bob', 'FOR ROLE bob REVOKE EXECUTE ON FUNCTIONS FROM PUBLIC']) o
ORDER BY 1, 2
