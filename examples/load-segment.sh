#!/bin/sh
# For bench csv load: puts one CSV segment into the table products. The PG* variables name the server.
set -eu

psql -Xq -v ON_ERROR_STOP=1 -c '\copy products FROM pstdin (FORMAT csv, HEADER)' < "$1"
