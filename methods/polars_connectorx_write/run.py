"""Reads batches into Polars through ConnectorX and appends each with write_database."""

import polars
from adbc_driver_postgresql import dbapi

from plugin import Job
from polars_support import describe_with_connectorx, read_with_connectorx

# ConnectorX widens these to 64 bits, and a binary COPY needs each column's own width.
NARROW_TYPES = {"int2": polars.Int16, "int4": polars.Int32, "float4": polars.Float32}

job = Job.from_environment()
table = describe_with_connectorx(job)
widths = {name: NARROW_TYPES[kind] for name, kind in table.column_types.items() if kind in NARROW_TYPES}
with dbapi.connect(job.target_url) as target:
    for frame in read_with_connectorx(job.source_url, table.select):
        # The ADBC engine sends a binary COPY. The default, SQLAlchemy, sends INSERTs by way of pandas.
        frame.cast(widths).write_database(table.qualified_name, target, if_table_exists="append", engine="adbc")
