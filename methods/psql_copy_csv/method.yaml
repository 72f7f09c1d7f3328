description: psql's \copy of a CSV file
run: [sh, run.sh]
requires: [psql]
version: [psql, --version]
input: csv
checkpoint: false
easiness: 5
