description: Polars reads batches through ADBC, then write_csv into COPY
run: [sh, ../common/python.sh, run.py]
requires: [python3]
build: [sh, ../common/build-python.sh]
version: [sh, ../common/python.sh, -m, plugin, polars, adbc-driver-postgresql]
checkpoint: false
easiness: 4
