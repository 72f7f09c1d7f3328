#!/bin/sh
# Creates whichever of the databases source and target is missing. databases.tf sets the PG* variables.
set -eu

if ! command -v psql >/dev/null; then
    echo "The cluster is up, but its databases need psql. Install PostgreSQL's client, and apply again." >&2
    exit 1
fi

# Either would send psql, and the password, to another server.
unset PGSERVICE PGHOSTADDR
export PGDATABASE=postgres PGCONNECT_TIMEOUT=10

# A new endpoint's name can take minutes to resolve.
attempts=0
until problem=$(psql -Xw -c '' 2>&1); do
    attempts=$((attempts + 1))
    if [ "$attempts" -eq 20 ]; then
        echo "$problem" >&2
        echo "The cluster is up, but this machine cannot connect to create its databases. It must be in" \
            "allowed_cidr_blocks, and in the VPC unless publicly_accessible is true. Mend that, and apply again." >&2
        exit 1
    fi
    sleep 10
done

psql -Xw -v ON_ERROR_STOP=1 <<'SQL'
SELECT format('CREATE DATABASE %I', name) FROM unnest(ARRAY['source', 'target']) name
WHERE name NOT IN (SELECT datname FROM pg_database)
\gexec
SQL
