#!/bin/sh
# Installs the current folder's requirements, and puts the JDBC driver among Spark's own jars.
set -eu

sh ../common/build-python.sh
sh ../common/spark/fetch-driver.sh "$BUILD_DIR"/venv/lib/python*/site-packages/pyspark/jars
