#!/bin/sh
# The rival of bench copy --sync. Reloads the whole source into an empty database, with the programs in the folder $1.
set -eu
PGPASSWORD=$ORIGIN_PASS "$1/pg_dump" --format=directory --compress=0 --jobs=2 --no-sync --file=dump \
    --host="$ORIGIN_ADDRESS" --port="$ORIGIN_PORT" --username="$ORIGIN_USER" --dbname="$ORIGIN_DB"
PGPASSWORD=$TARGET_PASS "$1/pg_restore" --jobs=2 --exit-on-error \
    --host="$TARGET_ADDRESS" --port="$TARGET_PORT" --username="$TARGET_USER" --dbname="$TARGET_DB" dump
