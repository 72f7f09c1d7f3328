#!/bin/sh
# Leaves bench-spark.jar, links to the engine's jars in engine/, and Spark's own in spark/jars/.
set -eu

../../mvnw --batch-mode --quiet --file "$PWD/pom.xml" -Dmaven.test.skip package
mkdir "$BUILD_DIR/engine"
ln -s "$BENCH_JAR" "$BENCH_ENGINE_LIBRARIES"/*.jar "$BUILD_DIR/engine"
ln -s "${BENCH_JAR%/*}/jvm/common.options" "$BUILD_DIR"

# An archive of Spark's classes halves its start-up. It leaves out bench's, so that it outlasts a new bench.
unset SPARK_HOME SPARK_CONF_DIR
SPARK_LOCAL_IP=127.0.0.1 sh java.sh -Xshare:off "-XX:DumpLoadedClassList=$BUILD_DIR/classes.txt" etlbench.spark.Rehearsal
"${JAVA_HOME:+$JAVA_HOME/bin/}java" "@$BUILD_DIR/common.options" @spark.options -Xshare:dump -cp "$BUILD_DIR/spark/jars/*" \
    "-XX:SharedClassListFile=$BUILD_DIR/classes.txt" "-XX:SharedArchiveFile=$BUILD_DIR/spark.jsa"
