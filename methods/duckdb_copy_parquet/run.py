"""Exports the table to a Parquet file with DuckDB, then imports that file."""

from duckdb_support import prepare
from plugin import Job, quote_text

job = Job.from_environment()
transfer = prepare(job)
file = quote_text(str(job.work_folder / "rows.parquet"))
# A row group is held in memory until it is full, so its bytes are capped for the sake of wide rows.
transfer.database.execute(f"COPY ({transfer.select}) TO {file} (FORMAT parquet, ROW_GROUP_SIZE_BYTES '32MB')")
transfer.database.execute(f"COPY {transfer.target} FROM {file} (FORMAT parquet)")
