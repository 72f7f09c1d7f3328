"""The reader and the loader that Polars plugins share. Each imports its driver itself, as not all install both."""

from collections.abc import Iterable, Iterator
from typing import BinaryIO

import polars

from plugin import Job, Table, describe

BATCH_ROWS = 100_000


def describe_with_connectorx(job: Job) -> Table:
    return describe(job.source_table, lambda query: polars.read_database_uri(query, job.source_url).rows())


def read_with_connectorx(url: str, query: str) -> Iterator[polars.DataFrame]:
    """Calls ConnectorX directly, because polars.read_database_uri can only return the whole table."""
    import connectorx

    for batch in connectorx.read_sql(url, query, return_type="arrow_stream", batch_size=BATCH_ROWS):
        yield polars.DataFrame(batch)


def load_as_csv(job: Job, table: Table, frames: Iterable[polars.DataFrame]) -> None:
    from psycopg2_support import connect, copy_in

    def write(pipe: BinaryIO) -> None:
        for frame in frames:
            # Quoted text cannot be taken for NULL or for COPY's end marker.
            frame.write_csv(pipe, include_header=False, quote_style="non_numeric")

    target = connect(job.target_url)
    copy_in(target, job.target_table, table, "FORMAT csv", write)
    target.connection.commit()
