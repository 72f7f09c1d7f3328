description: Polars reads batches through ConnectorX, then write_database through ADBC
run: [sh, ../common/python.sh, run.py]
requires: [python3]
build: [sh, ../common/build-python.sh]
version: [sh, ../common/python.sh, -m, plugin, polars, connectorx, adbc-driver-postgresql]
checkpoint: false
easiness: 4
