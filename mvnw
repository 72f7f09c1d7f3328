#!/bin/sh
# Runs Maven: an installed 3.8 or newer if there is one, else a checked copy from the Apache archive.
set -eu

version=3.9.16
sha512=831a8591fe20c8243b1dbe7d71e3244f31d1665b0804b2e825e38cbbe5ce0cafb8338851f90780735568773e0a6cd07bbec107cda0b896b008b861075358b6f6
url=${MVNW_URL:-https://archive.apache.org/dist/maven/maven-3/$version/binaries/apache-maven-$version-bin.tar.gz}

project=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
cd "$project"

if mvn --batch-mode --version 2>/dev/null | grep -Eq 'Apache Maven (3\.([89]|[1-9][0-9])|[4-9])\.'; then
    exec mvn "$@"
fi

cache=${XDG_CACHE_HOME:-$HOME/.cache}/bench
maven=$cache/apache-maven-$version
if [ ! -d "$maven" ]; then
    echo "Downloading Maven $version" >&2
    mkdir -p "$cache"
    download=$(mktemp -d "$cache/download.XXXXXX")
    trap 'rm -rf "$download"' EXIT
    "${JAVA_HOME:+$JAVA_HOME/bin/}java" .mvn/Download.java "$url" "$sha512" "$download/maven.tar.gz"
    tar -xzf "$download/maven.tar.gz" -C "$download"
    mv "$download/apache-maven-$version" "$maven"
    rm -rf "$download"
fi
exec "$maven/bin/mvn" "$@"
