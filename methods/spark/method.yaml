description: Scala Spark, JDBC read and JDBC write
build: [sh, build.sh]
run: [bash, run.sh]
requires: [java, psql, bash]
version: [sed, -n, 's|.*<spark.version>\(.*\)</.*|Spark \1|p', pom.xml]
checkpoint: true
easiness: 1
