#!/usr/bin/env bash
# Runs the main job from the archive as an ordinary user would: outside the checkout, read-only, through a link, from a
# path with a space. Start it as root, after ./mvnw package.
set -euo pipefail

work=$(mktemp -d /tmp/bench-archive.XXXXXX)
trap 'rm -rf "$work"' EXIT
chmod 755 "$work"
mkdir "$work/my tools" "$work/home"
tar --extract --file "$(dirname "$0")"/../target/bench-*.tar.gz --directory "$work/my tools"
chmod -R a+rX,a-w "$work/my tools"
ln -s "$work/my tools"/bench-*/bin/bench "$work/bench"
chown nobody "$work/home"

cd "$work/home"
setpriv --reuid nobody --regid nogroup --clear-groups env -i "PATH=$PATH" "JAVA_HOME=${JAVA_HOME:-}" "HOME=$PWD" \
    "$work/bench" test-all --dataset 100k --runs 1
grep --quiet '^copy_parallel,.*,100000,100000,PASS' benchmark_report.csv
