"""Reads batches with Polars through ADBC and streams them as CSV into COPY."""

import polars
from adbc_driver_postgresql import dbapi

from plugin import Job, describe
from polars_support import load_as_csv

job = Job.from_environment()
with dbapi.connect(job.source_url) as source:
    table = describe(job.source_table, lambda query: polars.read_database(query, source).rows())
    frames = polars.read_database(table.select_scalars, source, iter_batches=True)
    # ADBC wraps a numeric's exact digits in an extension type, which write_csv refuses.
    load_as_csv(job, table, (frame.select(polars.all().ext.storage()) for frame in frames))
