#!/usr/bin/env bash
set -euo pipefail
# shellcheck source-path=SCRIPTDIR source=../common/spark/settings.sh
. ../common/spark/settings.sh

# Maven has Spark's jars but not its spark-submit script, so this starts the class that the script would.
heap=$(awk '$1 == "spark.driver.memory" { print $2 }' "$SPARK_CONF_DIR/spark-defaults.conf")
with_writable_identities java "-Xmx$heap" -cp "$SPARK_CONF_DIR:$BUILD_DIR/jars/*" \
    --add-opens=java.base/{java.lang,java.lang.invoke,java.nio,java.util,sun.nio.ch,sun.util.calendar}=ALL-UNNAMED \
    org.apache.spark.deploy.SparkSubmit --class Copy "$BUILD_DIR/copy.jar"
