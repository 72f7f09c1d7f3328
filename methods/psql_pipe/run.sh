#!/usr/bin/env bash
# Pipes one table from psql into psql. With pipefail, a failure at either end fails the run.
set -euo pipefail

# Other users can read a command line, so each URL loses its credentials and those travel in the environment.
# The table is passed as a psql variable, which keeps its name text.
on_source() {
    PGUSER=$ORIGIN_USER PGPASSWORD=$ORIGIN_PASS \
        psql "postgresql://${SOURCEDB#*@}" -XqAt -v ON_ERROR_STOP=1 -v "table=$SOURCE_TABLE"
}
on_target() {
    PGUSER=$TARGET_USER PGPASSWORD=$TARGET_PASS psql "postgresql://${TARGETDB#*@}" -Xq -v ON_ERROR_STOP=1 "$@"
}

# COPY leaves generated columns out by itself. A partitioned table can only be read through a query, which does not.
on_source <<'SQL' | on_target -c "COPY $TARGET_TABLE FROM STDIN (FORMAT binary)"
SET row_security = off;
SELECT CASE relkind
    WHEN 'p' THEN format('(SELECT %s FROM %s)', (
        SELECT string_agg(quote_ident(attname), ', ' ORDER BY attnum) FROM pg_attribute
        WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = ''), c.oid::regclass)
    ELSE c.oid::regclass::text END AS rows
FROM pg_class c WHERE oid = :'table'::regclass \gset
COPY :rows TO STDOUT (FORMAT binary);
SQL
