description: PySpark, JDBC read, CSV files, then COPY
build: [sh, ../common/spark/build-pyspark.sh]
run: [bash, ../common/spark/run-pyspark.sh]
requires: [python3, java, psql, bash]
version: [sh, ../common/python.sh, -m, plugin, pyspark]
checkpoint: true
easiness: 2
