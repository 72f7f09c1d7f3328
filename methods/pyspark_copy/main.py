"""Spark writes a CSV file for each partition, and the files are loaded side by side. No row passes through Python."""

import os
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import psycopg2
from pyspark.sql import DataFrame
from pyspark.sql.types import ArrayType, BinaryType

from plugin import Job, quote_name
from spark_jdbc import read_source

READ_BYTES = 1 << 20


def read_for_csv() -> DataFrame:
    """Spark's CSV has no form for arrays or bytes that COPY reads, so those come as the server's own text."""
    rows = read_source()
    as_text = [field.name for field in rows.schema if isinstance(field.dataType, ArrayType | BinaryType)]
    if not as_text:
        return rows
    return read_source(customSchema=", ".join(f"`{name.replace('`', '``')}` STRING" for name in as_text))


def load(job: Job, statement: str, file: Path) -> None:
    with (
        closing(psycopg2.connect(job.target_url, client_encoding="UTF8")) as target,
        target,
        target.cursor() as cursor,
        file.open("rb") as text,
    ):
        cursor.copy_expert(statement, text, READ_BYTES)


def main() -> None:
    job = Job.from_environment()
    folder = job.work_folder / "csv"
    rows = read_for_csv()
    columns = ", ".join(map(quote_name, rows.columns))
    # With one column, Spark would drop the empty line of a NULL, and COPY would stop at a bare `\.`.
    one_column = len(rows.columns) == 1
    null = uuid.uuid4().hex if one_column else ""
    rows.write.options(
        escape='"',
        nullValue=null,
        quoteAll=one_column,
        ignoreLeadingWhiteSpace=False,
        ignoreTrailingWhiteSpace=False,
        # The defaults stop at milliseconds.
        timestampFormat="yyyy-MM-dd HH:mm:ss.SSSSSSXXX",
        timestampNTZFormat="yyyy-MM-dd HH:mm:ss.SSSSSS",
    ).csv(str(folder), mode="overwrite")
    options = f", NULL '{null}', FORCE_NULL ({columns})" if one_column else ""
    statement = f"COPY {job.target_table} ({columns}) FROM STDIN (FORMAT csv{options})"
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda file: load(job, statement, file), folder.glob("part-*.csv")))


main()
