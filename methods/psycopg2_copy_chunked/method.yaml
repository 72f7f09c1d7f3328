description: psycopg2, a binary COPY per chunk, by key or by page, each committed with its checkpoint
run: [sh, ../common/python.sh, run.py]
requires: [python3]
build: [sh, ../common/build-python.sh]
version: [sh, ../common/python.sh, -m, plugin, psycopg2-binary]
checkpoint: true
easiness: 3
