description: Sling, a full refresh that keeps the table
build: [sh, ../common/build-program.sh, '*/bin/sling-*64', sling]
run: [bash, run.sh]
requires: [python3, psql, bash]
version: [sed, -n, 's/^sling-linux-amd64==\([^;]*\).*/sling \1/p', requirements.txt]
tables: many
checkpoint: true
easiness: 5
