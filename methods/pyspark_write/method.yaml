description: PySpark, JDBC read and JDBC write
build: [sh, ../common/spark/build-pyspark.sh]
run: [bash, ../common/spark/run-pyspark.sh, with_writable_identities]
requires: [python3, java, psql, bash]
version: [sh, ../common/python.sh, -m, plugin, pyspark]
checkpoint: true
easiness: 2
