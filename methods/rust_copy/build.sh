#!/bin/sh
# Builds in a copy, because cargo writes its lock file beside the manifest. Only the program is kept.
set -eu

copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
cp -R Cargo.toml src "$copy"
cargo build --release --manifest-path "$copy/Cargo.toml" --target-dir "$copy/target"
cp "$copy/target/release/rust_copy" "$BUILD_DIR"
