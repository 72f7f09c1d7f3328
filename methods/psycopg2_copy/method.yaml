description: psycopg2, binary COPY streamed into binary COPY
run: [sh, ../common/python.sh, run.py]
requires: [python3]
build: [sh, ../common/build-python.sh]
version: [sh, ../common/python.sh, -m, plugin, psycopg2-binary]
checkpoint: false
easiness: 3
