#!/bin/sh
# Lints and type-checks the Python of every plugin. The tools under test need not be installed.
set -eu
cd "$(dirname "$0")/.."
# shellcheck source-path=SCRIPTDIR source=tools.sh
. common/tools.sh

checkers=$tools/checkers
run_uv venv --quiet --allow-existing --no-project --no-python-downloads --python python3 "$checkers"
run_uv pip install --quiet --python "$checkers" ruff==0.17.8 mypy==2.5.0

status=0
"$checkers/bin/ruff" check --no-cache . || status=1
"$checkers/bin/ruff" format --no-cache --check . || status=1
# From inside each folder, because plugins share file names and a folder may be named like the package it imports.
for folder in */; do
    [ -n "$(find "$folder" -name '*.py')" ] || continue
    printf '%s ' "$folder"
    (cd "$folder" && MYPYPATH=../common "$checkers/bin/mypy" --strict --ignore-missing-imports \
        --allow-subclassing-any --allow-untyped-decorators --cache-dir "$tools/mypy-cache/$folder" .) || status=1
done
exit "$status"
