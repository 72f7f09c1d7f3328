description: dlt sql_table with ConnectorX, loaded as CSV files by its PostgreSQL destination
run: [sh, ../common/python.sh, run.py]
requires: [python3]
build: [sh, ../common/build-python.sh]
version: [sh, ../common/python.sh, -m, plugin, dlt]
checkpoint: true
easiness: 4
