#!/bin/sh
# Sends the file as it is, for the server to parse.
set -eu

# Other users can read a command line, so the URL loses its credentials and those travel in the environment.
PGUSER=$TARGET_USER PGPASSWORD=$TARGET_PASS PGCLIENTENCODING=UTF8 exec psql "postgresql://${TARGETDB#*@}" -Xq -v ON_ERROR_STOP=1 \
    -c "\\copy $TARGET_TABLE FROM '$(printf %s "$SOURCE_FILE" | sed "s/'/''/g")' (FORMAT csv, HEADER)"
