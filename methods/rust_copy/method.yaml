description: Rust, tokio-postgres, binary COPY fed into binary COPY
build: [sh, build.sh]
run: [sh, -c, 'exec "$BUILD_DIR/rust_copy"']
requires: [cargo, cc]
version: [sed, -n, 's/^tokio-postgres = "=\(.*\)"/tokio-postgres \1/p', Cargo.toml]
tables: many
checkpoint: false
easiness: 2
