#!/usr/bin/env bash
set -euo pipefail
# shellcheck source-path=SCRIPTDIR source=../common/catalog.sh
. ../common/catalog.sh

# ingestr adds the quotes itself.
name=$(on_source <<'SQL'
SELECT nspname || '.' || relname
FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace WHERE pg_class.oid = :'table'::regclass;
SQL
)
make_generated_columns_plain

export SOURCE_URI=$SOURCEDB DESTINATION_URI=$TARGETDB INGESTR_DISABLE_TELEMETRY=true
export XDG_CACHE_HOME=$WORK_DIR TMPDIR=$WORK_DIR
cd "$WORK_DIR"
# The table is empty, so append does what the default strategy does, without writing every row to a staging table first.
exec "$BUILD_DIR/ingestr" ingest --source-table "$name" --dest-table "$name" --incremental-strategy append \
    --schema-naming direct --no-load-timestamp --progress log --yes
