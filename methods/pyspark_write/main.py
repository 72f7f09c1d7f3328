"""Each partition is inserted in batches, over its own connection and in its own transaction."""

import os

from spark_jdbc import jdbc_properties, read_source

read_source().write.jdbc(
    os.environ["TARGET_JDBC_URL"],
    os.environ["TARGET_TABLE"],
    mode="append",
    properties=jdbc_properties(os.environ["TARGET_USER"], os.environ["TARGET_PASS"]),
)
