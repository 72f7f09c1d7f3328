description: DuckDB, reading the file into an attached PostgreSQL
run: [sh, ../common/python.sh, run.py]
requires: [python3]
build: [sh, ../common/build-python.sh]
version: [sh, ../common/python.sh, -m, plugin, duckdb]
input: [csv, parquet]
checkpoint: false
easiness: 5
