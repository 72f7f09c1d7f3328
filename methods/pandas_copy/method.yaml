description: pandas read_sql in chunks, then to_csv into COPY
run: [sh, ../common/python.sh, run.py]
requires: [python3]
build: [sh, ../common/build-python.sh]
version: [sh, ../common/python.sh, -m, plugin, pandas]
checkpoint: false
easiness: 5
