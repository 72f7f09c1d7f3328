"""Reads batches into Polars through ConnectorX and streams them as CSV into COPY."""

from plugin import Job
from polars_support import describe_with_connectorx, load_as_csv, read_with_connectorx

job = Job.from_environment()
table = describe_with_connectorx(job)
load_as_csv(job, table, read_with_connectorx(job.source_url, table.select_scalars))
