#!/bin/sh
# Starts Java with Spark and the engine.

# With no cluster, nobody else has a reason to connect.
case " $* " in
    *" --spark"[\ =]local*) export SPARK_LOCAL_IP=127.0.0.1 ;;
esac
# A driver must have its cluster's version of Spark, so SPARK_HOME comes first.
path="${SPARK_HOME:-$BUILD_DIR/spark}/jars/*:$BUILD_DIR/bench-spark.jar:$BUILD_DIR/engine/*"
exec "${JAVA_HOME:+$JAVA_HOME/bin/}java" "@$BUILD_DIR/common.options" "@$(dirname -- "$0")/spark.options" \
    "-XX:SharedArchiveFile=$BUILD_DIR/spark.jsa" -cp "$path" "$@"
