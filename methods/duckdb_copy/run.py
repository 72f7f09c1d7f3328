"""Exports the table to a CSV file with DuckDB, then imports that file."""

from duckdb_support import CSV_OPTIONS, prepare
from plugin import Job, quote_text

job = Job.from_environment()
transfer = prepare(job)
file = quote_text(str(job.work_folder / "rows.csv"))
transfer.database.execute(f"COPY ({transfer.select}) TO {file} (FORMAT csv, HEADER false)")
transfer.database.execute(f"COPY {transfer.target} FROM {file} ({CSV_OPTIONS}, HEADER false)")
