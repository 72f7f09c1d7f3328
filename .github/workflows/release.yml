name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  archives:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
      # The archives differ only in the bundled PostgreSQL. This machine's comes last, and is then tried.
      - name: Build an archive for each platform
        run: |
          mkdir dist
          for platform in darwin-amd64 darwin-arm64v8 linux-arm64v8 linux-amd64; do
            rm -rf target
            ./mvnw --batch-mode --no-transfer-progress -DskipTests "-Dpostgres.platform=$platform" package
            if ! cp "target/bench-${GITHUB_REF_NAME#v}-$platform.tar.gz" dist; then
              echo "The tag $GITHUB_REF_NAME is not the version in pom.xml." >&2
              exit 1
            fi
          done
          cd dist
          sha256sum ./*.tar.gz > SHA256SUMS
      - name: Run a benchmark from the archive
        run: sudo env "PATH=$PATH" "JAVA_HOME=$JAVA_HOME" bash .ci/from-archive.sh
      - name: Publish
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes dist/*
        env:
          GH_TOKEN: ${{ github.token }}
