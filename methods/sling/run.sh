#!/usr/bin/env bash
set -euo pipefail
# shellcheck source-path=SCRIPTDIR source=../common/catalog.sh
. ../common/catalog.sh

# The mode full-refresh would drop each table, and its indexes with it. The mode truncate keeps them.
on_source >"$WORK_DIR/replication.json" <<'SQL'
SELECT json_build_object('source', 'SOURCEDB', 'target', 'TARGETDB', 'streams', json_object_agg(name,
    json_strip_nulls(json_build_object('object', name, 'mode', 'truncate', 'select', (
        SELECT json_agg('-' || attname) FROM pg_attribute
        WHERE attrelid = pg_class.oid AND attgenerated <> '' AND NOT attisdropped),
        'target_options', json_build_object('column_casing', 'source')))))
FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace, format('"%s"."%s"', nspname, relname) name
WHERE pg_class.oid = ANY (:'tables'::regclass[]);
SQL

# Sling's driver has no sslmode that falls back, so psql finds out whether the server offers TLS.
# Sling also garbles a password that has a space, unless it comes as a parameter.
# Usage: sling_url URL PSQL_FUNCTION
sling_url() {
    local mode credentials=${1%%@*} address=${1#*@} settings=''
    mode=$(url_setting "$1" sslmode prefer)
    credentials=${credentials#*//}
    if [[ $mode = prefer || $mode = allow ]]; then
        address=${address/sslmode=$mode/}
        settings=$("$2" <<<"SELECT '&sslmode=' || CASE WHEN ssl THEN 'require' ELSE 'disable' END
            FROM pg_stat_ssl WHERE pid = pg_backend_pid()")
    fi
    [[ $credentials != *:* ]] || settings+="&password=${credentials#*:}"
    [[ $address = *\?* ]] || address+='?'
    printf '%s' "postgresql://${credentials%%:*}@$address$settings"
}
SOURCEDB=$(sling_url "$SOURCEDB" on_source)
TARGETDB=$(sling_url "$TARGETDB" on_target)

# Straight into the table, with no staging copy and no added column.
export SLING_DIRECT_INSERT=true SLING_LOADED_AT_COLUMN=false SLING_ALLOW_EMPTY=true
export SLING_SHOW_PROGRESS=false SLING_LOGGING=NO_COLOR
export SLING_HOME_DIR=$WORK_DIR/sling XDG_CACHE_HOME=$WORK_DIR TMPDIR=$WORK_DIR
# The update check has no switch, so it gets a proxy that nothing can listen on.
export SLING_DISABLE_TELEMETRY=true HTTPS_PROXY=127.0.0.1:0 NO_PROXY='' no_proxy=''
cd "$WORK_DIR"
exec "$BUILD_DIR/sling" run --replication replication.json
