#!/bin/sh
set -eu
# Another installation of Spark must not stand in for the pinned one.
unset SPARK_HOME SPARK_CONF_DIR
export SPARK_LOCAL_IP=127.0.0.1
exec sh java.sh "-Djava.io.tmpdir=$WORK_DIR" etlbench.method.builtin.Worker etlbench.spark.SparkCopy
