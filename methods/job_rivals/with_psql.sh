#!/bin/sh
# The work of an SQL job as \copy out to a file and in again, in the current folder: with_psql.sh QUERY TABLE
# The PG* variables name the source, and TARGET_PORT and TARGET_DB the other server.
set -eu

psql -Xq -v ON_ERROR_STOP=1 -c "\\copy ($1) TO 'rows.copy'"
PGPORT=$TARGET_PORT PGDATABASE=$TARGET_DB psql -Xq -v ON_ERROR_STOP=1 -c "\\copy $2 FROM 'rows.copy'"
