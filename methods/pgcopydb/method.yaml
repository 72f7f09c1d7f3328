description: pgcopydb, COPY FREEZE and then the indexes in parallel
run: [bash, run.sh]
requires: [pgcopydb, psql, bash]
version: [sh, -c, 'pgcopydb version 2>/dev/null']
tables: many
checkpoint: true
easiness: 4
