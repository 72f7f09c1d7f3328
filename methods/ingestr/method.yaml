description: ingestr, Arrow batches appended by COPY
build: [sh, ../common/build-program.sh, '*/venv/bin/ingestr', ingestr]
run: [bash, run.sh]
requires: [python3, psql, bash]
version: [sed, -n, 's/^ingestr==/ingestr /p', requirements.txt]
checkpoint: false
easiness: 5
