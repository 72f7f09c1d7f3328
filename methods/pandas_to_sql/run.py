"""Reads chunks with pandas and appends each with to_sql."""

from collections.abc import Iterable
from typing import Any

from psycopg2.extras import execute_values

from pandas_support import connect, read
from plugin import Job

STATEMENT_ROWS = 1_000

job = Job.from_environment()
table, frames = read(job.source_url, job.source_table)


def insert(_table: object, connection: Any, _columns: list[str], rows: Iterable[tuple[Any, ...]]) -> None:
    """An insertion method for to_sql. The built-in ones are slower, and cannot fill an identity column."""
    into = f"{job.target_table} ({table.column_list})".replace("%", "%%")
    with connection.connection.cursor() as cursor:
        execute_values(cursor, f"INSERT INTO {into} OVERRIDING SYSTEM VALUE VALUES %s", rows, page_size=STATEMENT_ROWS)


with connect(job.target_url) as target, target.begin():
    for frame in frames:
        frame.to_sql(table.name, target, schema=table.schema, if_exists="append", index=False, method=insert)
