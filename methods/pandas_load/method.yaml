description: pandas, reading the file in chunks and streaming them into COPY
run: [sh, ../common/python.sh, run.py]
requires: [python3]
build: [sh, ../common/build-python.sh]
version: [sh, ../common/python.sh, -m, plugin, pandas]
input: [csv, parquet, hdf5]
checkpoint: false
easiness: 4
