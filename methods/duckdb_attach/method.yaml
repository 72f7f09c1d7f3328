description: DuckDB with both databases attached, one INSERT from a SELECT
run: [sh, ../common/python.sh, run.py]
requires: [python3]
build: [sh, ../common/build-python.sh]
version: [sh, ../common/python.sh, -m, plugin, duckdb]
checkpoint: false
easiness: 5
