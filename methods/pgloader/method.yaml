description: pgloader, rows read by a query and written by batched COPY
run: [bash, run.sh]
requires: [pgloader, psql, bash]
version: [pgloader, --version]
tables: many
checkpoint: false
easiness: 4
