#!/bin/sh
# Checks the format of the Rust and Go plugins, lints them, and compiles the Scala plugin with warnings as errors.
set -eu
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

status=0
# In a copy, because cargo writes its lock file beside the manifest.
cp -R rust_copy "$scratch"
(cd "$scratch/rust_copy" && cargo fmt --check) || status=1
(cd "$scratch/rust_copy" && cargo clippy --quiet -- --deny warnings) || status=1

if gofmt -d go_copy | grep ''; then
    status=1
fi
(cd go_copy && go vet ./...) || status=1

(cd spark && BUILD_DIR=$scratch sh build.sh) || status=1
exit "$status"
