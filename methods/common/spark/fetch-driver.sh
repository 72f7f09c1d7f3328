#!/bin/sh
# Puts the PostgreSQL JDBC driver in the given folder.
exec ../../mvnw --batch-mode --quiet --non-recursive org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy \
    -Dartifact=org.postgresql:postgresql:42.7.15 "-DoutputDirectory=$1"
