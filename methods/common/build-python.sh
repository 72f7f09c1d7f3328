#!/bin/sh
# Installs the requirements.txt of the current folder into $BUILD_DIR/venv.
set -eu
# shellcheck source-path=SCRIPTDIR source=tools.sh
. "$(dirname "$0")/tools.sh"

run_uv venv --quiet --clear --no-project --no-python-downloads --python python3 "$BUILD_DIR/venv"
# Bytecode is compiled now so that no timed run pays for it.
run_uv pip install --python "$BUILD_DIR/venv" --compile-bytecode --requirements requirements.txt
