#!/usr/bin/env bash
set -euo pipefail
# shellcheck source-path=SCRIPTDIR source=../common/catalog.sh
. ../common/catalog.sh

# pgcopydb knows a partitioned table only by its partitions.
# It applies these filters through temporary tables on the source, which therefore cannot be a standby.
read_from_source filters rows_only <<'SQL'
SELECT string_agg(format('"%s"."%s"', nspname, relname), E'\n'), bool_or(relkind = 'p' OR relispartition)
    OR EXISTS (SELECT FROM pg_sequence WHERE NOT has_sequence_privilege(seqrelid, 'SELECT'))
FROM unnest(:'tables'::regclass[]) root, LATERAL (SELECT root UNION SELECT relid FROM pg_partition_tree(root)) tree(member)
JOIN pg_class ON pg_class.oid = member JOIN pg_namespace ON pg_namespace.oid = relnamespace;
SQL
printf '[include-only-table]\n%s\n' "${filters?}" >"$WORK_DIR/filters.ini"

state=$WORK_DIR/pgcopydb
section=data
if [ "${rows_only?}" = t ]; then
    # It could not rebuild an index that spans partitions, or read the sequences that "data" includes.
    # So the indexes stay.
    section=table-data
elif [ ! -d "$state" ]; then
    # It expects bare tables: building the indexes afterwards, side by side, is much of its speed.
    on_target <<'SQL'
SELECT CASE WHEN conname IS NULL THEN format('DROP INDEX %s', indexrelid::regclass)
    ELSE format('ALTER TABLE %s DROP CONSTRAINT %I', indrelid::regclass, conname) END
FROM pg_index LEFT JOIN pg_constraint ON conindid = indexrelid WHERE indrelid = ANY (:'tables'::regclass[]) \gexec
SQL
fi
if [ -d "$state" ]; then
    # A restart skips the tables and indexes that were finished.
    set -- --resume --not-consistent
fi

export PGCOPYDB_SOURCE_PGURI=$SOURCEDB PGCOPYDB_TARGET_PGURI=$TARGETDB XDG_DATA_HOME=$WORK_DIR
exec pgcopydb copy "$section" --skip-large-objects --dir "$state" --filters "$WORK_DIR/filters.ini" "$@"
