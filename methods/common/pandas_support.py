"""How the pandas plugins read."""

from collections.abc import Iterator
from typing import Any

import pandas
import sqlalchemy

from plugin import Table, describe

CHUNK_ROWS = 20_000


def connect(url: str) -> Any:
    address = sqlalchemy.make_url(url).set(drivername="postgresql+psycopg2")
    # With no_parameters, a percent sign in a name is not taken for a placeholder.
    return sqlalchemy.create_engine(address, client_encoding="utf8").connect().execution_options(no_parameters=True)


def read(url: str, name: str) -> tuple[Table, Iterator[pandas.DataFrame]]:
    source = connect(url)
    table = describe(name, source.exec_driver_sql)
    return table, pandas.read_sql_query(
        table.select_scalars,
        # Without a server-side cursor, psycopg2 fetches the whole table before the first chunk.
        source.execution_options(stream_results=True),
        chunksize=CHUNK_ROWS,
        # By default, decimals and integers beside a NULL would become floats.
        coerce_float=False,
        dtype_backend="numpy_nullable",
    )
