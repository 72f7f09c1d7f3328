#!/bin/sh
set -eu
build_python=$PWD/../common/build-python.sh

sh "$build_python"
# Each plugin gets its own environment, as `meltano install` would give it: their requirements conflict.
for plugin in tap target; do
    (cd "$plugin" && BUILD_DIR=$BUILD_DIR/$plugin sh "$build_python")
done

# A project's first command creates its system database, which no timed run should pay for.
mkdir -p "$BUILD_DIR/project"
cp meltano.yml "$BUILD_DIR/project"
cd "$BUILD_DIR/project"
"$BUILD_DIR/venv/bin/meltano" state list
