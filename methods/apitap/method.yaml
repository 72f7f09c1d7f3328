description: apitap, binary COPY in parallel ranges into a table that is swapped in
build: [sh, ../common/build-python.sh]
run: [sh, ../common/python.sh, main.py]
requires: [python3]
version: [sh, ../common/python.sh, -m, plugin, apitap]
tables: many
checkpoint: false
easiness: 5
