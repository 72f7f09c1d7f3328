"""The JDBC read that both PySpark plugins start with. spark/settings.sh sets its variables."""

import os

from pyspark.sql import DataFrame, SparkSession


def jdbc_properties(user: str, password: str) -> dict[str, str]:
    shared = dict(line.split("=", 1) for line in os.environ["JDBC_PROPERTIES"].splitlines())
    return {**shared, "user": user, "password": password}


def read_source(**options: str) -> DataFrame:
    """The source table without its generated columns, in one partition for each core."""
    rows = SparkSession.builder.getOrCreate().read.jdbc(
        os.environ["SOURCE_JDBC_URL"],
        os.environ["SOURCE_TABLE"],
        predicates=os.environ["PARTITION_PREDICATES"].splitlines(),
        properties=jdbc_properties(os.environ["ORIGIN_USER"], os.environ["ORIGIN_PASS"]) | options,
    )
    generated = os.environ["GENERATED_COLUMNS"].splitlines()
    return rows.drop(*generated) if generated else rows
