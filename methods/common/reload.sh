#!/bin/sh
# The rival of bench copy --sync. Reloads the whole source into an empty database, with pg_dump in $1 and pg_restore in $2.
set -eu
PGPASSWORD=$ORIGIN_PASS "$1" --format=directory --compress=0 --jobs=2 --no-sync --file=dump \
    --host="$ORIGIN_ADDRESS" --port="$ORIGIN_PORT" --username="$ORIGIN_USER" --dbname="$ORIGIN_DB"
PGPASSWORD=$TARGET_PASS "$2" --jobs=2 --exit-on-error \
    --host="$TARGET_ADDRESS" --port="$TARGET_PORT" --username="$TARGET_USER" --dbname="$TARGET_DB" dump
