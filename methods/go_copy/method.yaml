description: Go, pgx, binary COPY piped into binary COPY
build: [sh, -c, 'CGO_ENABLED=0 go build -buildvcs=false -trimpath -ldflags=-s -o "$BUILD_DIR/go_copy" .']
run: [sh, -c, 'exec "$BUILD_DIR/go_copy"']
requires: [go]
version: [sed, -n, 's|.*/pgx/v5 v|pgx |p', go.mod]
tables: many
checkpoint: false
easiness: 2
