#!/bin/sh
# Takes one self-contained program out of the packages in requirements.txt. It runs without Python, so that goes.
# Usage: build-program.sh PATTERN NAME
set -eu

sh "$(dirname "$0")/build-python.sh"
cp "$(find "$BUILD_DIR/venv" -type f -path "$1")" "$BUILD_DIR/$2"
chmod +x "$BUILD_DIR/$2"
rm -rf "$BUILD_DIR/venv"
