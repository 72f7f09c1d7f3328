#!/bin/sh
# Runs the Python that build-python.sh installed, with this folder's modules importable.
set -eu

PYTHONPATH=$(CDPATH='' cd "$(dirname "$0")" && pwd)
export PYTHONPATH
export PYTHONDONTWRITEBYTECODE=1
exec "$BUILD_DIR/venv/bin/python" "$@"
