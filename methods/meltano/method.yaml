description: Meltano, tap-postgres piped into target-postgres
build: [sh, build.sh]
run: [bash, run.sh]
requires: [python3, psql, bash]
version: [sh, -c, 'cat requirements.txt */requirements.txt | sed "s/\[.*\]//; s/==/ /" | paste -sd, - | sed "s/,/, /g"']
checkpoint: true
easiness: 3
