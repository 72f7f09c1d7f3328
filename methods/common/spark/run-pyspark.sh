#!/usr/bin/env bash
# Runs the main.py of the current folder. Any arguments are a command that wraps it.
set -euo pipefail
plugin=$PWD
# shellcheck source-path=SCRIPTDIR source=settings.sh
. ../common/spark/settings.sh

export PYSPARK_PYTHON=$BUILD_DIR/venv/bin/python
"$@" sh "$plugin/../common/python.sh" "$plugin/main.py"
