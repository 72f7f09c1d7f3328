description: "bench copy --spark: the engine's ranges as Spark tasks, with its ledger"
build: [sh, build.sh]
run: [sh, run.sh]
requires: [java]
version: [sed, -n, 's|.*<spark.version>\(.*\)</.*|Spark \1|p', pom.xml]
tables: many
checkpoint: true
easiness: 4
