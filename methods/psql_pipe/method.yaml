description: psql binary COPY piped into psql
run: [bash, run.sh]
requires: [psql, bash]
version: [psql, --version]
checkpoint: false
easiness: 5
