#!/usr/bin/env bash
set -euo pipefail
# shellcheck source-path=SCRIPTDIR source=../common/catalog.sh
. ../common/catalog.sh

# A selection is a glob in which a dot ends the stream's name, so such characters are made literal.
# The tap calls a uuid plain text, which the target refuses to put in a uuid column, so its format is declared.
# Only an incremental stream keeps a bookmark to resume from, and that takes a key to sort by.
settings=(TARGET_POSTGRES_DEFAULT_TARGET_SCHEMA TAP_POSTGRES_FILTER_SCHEMAS TAP_POSTGRES__{SELECT,SCHEMA,METADATA})
read_from_source "${settings[@]}" <<'SQL'
SELECT nspname, json_build_array(nspname), json_build_array(replace(stream, '.', '\.') || '.*'), json_build_object(stream, (
    SELECT coalesce(json_object_agg(attname, '{"type": ["string", "null"], "format": "uuid"}'::json), '{}')
    FROM pg_attribute WHERE attrelid = pg_class.oid AND atttypid = 'uuid'::regtype)),
    json_build_object(stream, coalesce((
    SELECT json_build_object('replication-method', 'INCREMENTAL', 'replication-key', attname)
    FROM pg_constraint JOIN pg_attribute ON attrelid = conrelid AND conkey = ARRAY[attnum]
    WHERE conrelid = pg_class.oid AND contype = 'p' AND atttypid IN ('int2'::regtype, 'int4'::regtype, 'int8'::regtype)),
    '{"replication-method": "FULL_TABLE"}'))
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
# Without --force, a job that was killed counts as running for five more minutes.
with_writable_identities "$BUILD_DIR/venv/bin/meltano" run --force tap-postgres target-postgres
