#!/usr/bin/env bash
set -euo pipefail
# shellcheck source-path=SCRIPTDIR source=../common/catalog.sh
. ../common/catalog.sh

# A selection is a glob in which a dot ends the stream's name, so such characters are made literal.
# The tap calls a uuid plain text, which the target refuses to put in a uuid column, so its format is declared.
settings=(TARGET_POSTGRES_DEFAULT_TARGET_SCHEMA TAP_POSTGRES_FILTER_SCHEMAS TAP_POSTGRES__SELECT TAP_POSTGRES__SCHEMA)
read_from_source "${settings[@]}" <<'SQL'
SELECT nspname, json_build_array(nspname), json_build_array(replace(stream, '.', '\.') || '.*'), json_build_object(stream, (
    SELECT coalesce(json_object_agg(attname, '{"type": ["string", "null"], "format": "uuid"}'::json), '{}')
    FROM pg_attribute WHERE attrelid = pg_class.oid AND atttypid = 'uuid'::regtype))
FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace,
    regexp_replace(nspname || '-' || relname, '[][*?!]', '[\&]', 'g') stream
WHERE pg_class.oid = :'table'::regclass;
SQL
export "${settings[@]?}"
export TAP_POSTGRES_SQLALCHEMY_URL=$SOURCEDB TARGET_POSTGRES_SQLALCHEMY_URL=postgresql+psycopg://${TARGETDB#*//}
# The tap insists on a password, even an empty one.
[ -n "$ORIGIN_PASS" ] || TAP_POSTGRES_SQLALCHEMY_URL=${SOURCEDB/@/:@}
export PATH=$BUILD_DIR/tap/venv/bin:$BUILD_DIR/target/venv/bin:$PATH TMPDIR=$WORK_DIR XDG_CACHE_HOME=$WORK_DIR

# Meltano keeps state and a catalog in its project, so each table gets its own.
project=$WORK_DIR/project-$(cksum <<<"$SOURCE_TABLE" | tr ' ' -)
[ -d "$project" ] || cp -R "$BUILD_DIR/project" "$project"
cd "$project"
make_generated_columns_plain
with_writable_identities "$BUILD_DIR/venv/bin/meltano" run tap-postgres target-postgres
