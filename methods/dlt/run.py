"""Runs a dlt pipeline: sql_table extracts Arrow batches to files, and the postgres destination loads them."""

import os
from functools import partial

import dlt
import sqlalchemy
from dlt.sources.sql_database import sql_table

from plugin import Job, describe
from psycopg2_support import connect, fetch

job = Job.from_environment()
os.environ.update(
    DLT_DATA_DIR=str(job.work_folder),
    RUNTIME__DLTHUB_TELEMETRY="false",
    # The default convention would rename the table and its columns to snake case.
    SCHEMA__NAMING="direct",
    # The files are local and read once.
    DATA_WRITER__DISABLE_COMPRESSION="true",
    # A restart skips the files that were loaded, so they are small, and only as many are under way as there are cores.
    DATA_WRITER__FILE_MAX_ITEMS="100000",
    LOAD__WORKERS=str(os.cpu_count()),
)

source = connect(job.source_url)
table = describe(job.source_table, partial(fetch, source))
source.connection.close()

rows = sql_table(
    credentials=job.source_url.replace("postgresql:", "postgresql+psycopg2:", 1),
    schema=table.schema,
    table=table.name,
    included_columns=table.columns,
    query_adapter_callback=lambda _query, _table: sqlalchemy.text(table.select_scalars.replace(":", r"\:")),
    # The Arrow batches carry their own types.
    reflection_level="minimal",
    backend="connectorx",
    backend_kwargs={"conn": job.source_url, "return_type": "arrow_stream"},
)
pipeline = dlt.pipeline(
    pipeline_name="bench",
    destination=dlt.destinations.postgres(job.target_url),
    dataset_name=table.schema,
)
# CSV goes in by COPY, where the default is INSERTs. Replacing truncates the table, so its indexes stay.
pipeline.run(rows, loader_file_format="csv", write_disposition="replace")
