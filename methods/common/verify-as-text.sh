#!/bin/sh
# The rival of bench verify. Compares the table $1 by a sum of hashes of its rows' text, on both servers at once.
set -eu

digest() {
    echo 'SELECT count(*), sum(hashtextextended(t::text, 0)) FROM :"table" t' |
        PGPASSWORD=$5 psql --no-psqlrc --tuples-only --set=ON_ERROR_STOP=1 --set=table="$table" \
            --host="$1" --port="$2" --dbname="$3" --username="$4"
}

table=$1
digest "$ORIGIN_ADDRESS" "$ORIGIN_PORT" "$ORIGIN_DB" "$ORIGIN_USER" "$ORIGIN_PASS" >source.txt &
digest "$TARGET_ADDRESS" "$TARGET_PORT" "$TARGET_DB" "$TARGET_USER" "$TARGET_PASS" >target.txt
wait $!
cmp source.txt target.txt
