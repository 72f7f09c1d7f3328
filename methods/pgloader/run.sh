#!/usr/bin/env bash
set -euo pipefail
# shellcheck source-path=SCRIPTDIR source=../common/catalog.sh
. ../common/catalog.sh

# A parse error prints the command file, so the passwords go in a password file instead.
export PGPASSFILE=$WORK_DIR/passwords
unset PGPASSWORD
(umask 077 && : >"$PGPASSFILE")

# Prints pgloader's own kind of URL: nothing is percent-encoded, and the only setting is an sslmode of at most require.
# Usage: register_server URL USER PASSWORD HOST PORT DATABASE
register_server() {
    local user=${2//@/@@} mode
    mode=$(url_setting "$1" sslmode prefer)
    printf '%s\n' "$4" "$5" "$6" "$2" "$3" | sed 's/[\\:]/\\&/g' | paste -sd: - >>"$PGPASSFILE"
    printf '%s' "postgresql://${user//:/::}@$4:$5/$6?sslmode=${mode/#verify-*/require}"
}
PGLOADER_SOURCE=$(register_server "$SOURCEDB" "$ORIGIN_USER" "$ORIGIN_PASS" "$ORIGIN_ADDRESS" "$ORIGIN_PORT" "$ORIGIN_DB")
PGLOADER_TARGET=$(register_server "$TARGETDB" "$TARGET_USER" "$TARGET_PASS" "$TARGET_ADDRESS" "$TARGET_PORT" "$TARGET_DB")

# Under require it always checks the certificate: against the system's authorities, and those that the URLs name.
export SSL_CERT_FILE=$WORK_DIR/authorities.pem
for url in "$SOURCEDB" "$TARGETDB"; do
    file=$(url_setting "$url" sslrootcert system)
    [ "$file" = system ] || cat "$file"
done >"$SSL_CERT_FILE"

# The command file's quotes have no escape, so each name is a pattern with every unusual character spelt as its code.
PGLOADER_FILTERS=$(on_source <<'SQL'
SELECT format('INCLUDING ONLY TABLE NAMES MATCHING %s IN SCHEMA %L', string_agg(pattern, ', '), nspname)
FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace, LATERAL (
    SELECT '~/^' || string_agg(CASE WHEN letter ~ '\w' THEN letter
        ELSE '\U' || lpad(to_hex(ascii(letter)), 8, '0') END, '' ORDER BY place) || '$/' AS pattern
    FROM unnest(string_to_array(relname, NULL)) WITH ORDINALITY letters(letter, place)) spelt
WHERE pg_class.oid = ANY (:'tables'::regclass[]) GROUP BY nspname;
SQL
)
# Rebuilding the indexes afterwards is faster, but pgloader cannot rebuild one that spans partitions.
PGLOADER_INDEXES=$(on_source <<'SQL'
SELECT 'drop indexes, ' WHERE NOT EXISTS (
    SELECT FROM pg_class WHERE oid = ANY (:'tables'::regclass[]) AND (relkind = 'p' OR relispartition));
SQL
)
export PGLOADER_INDEXES PGLOADER_SOURCE PGLOADER_TARGET PGLOADER_FILTERS TMPDIR=$WORK_DIR
make_generated_columns_plain

pgloader --root-dir "$WORK_DIR/pgloader/" copy.load
# pgloader exits with 0 after most errors.
! grep -Eq '^[^ ]+ (ERROR|FATAL) ' "$WORK_DIR/pgloader/pgloader.log"
