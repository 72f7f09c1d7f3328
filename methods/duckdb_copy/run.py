"""Exports the table to a CSV file with DuckDB, then imports that file."""

from duckdb_support import prepare
from plugin import Job, quote_text

job = Job.from_environment()
transfer = prepare(job)
file = quote_text(str(job.work_folder / "rows.csv"))
transfer.database.execute(f"COPY ({transfer.select}) TO {file} (FORMAT csv, HEADER false)")
# The dialect is known, so nothing is sniffed. A quoted empty string must not become NULL.
transfer.database.execute(
    f"COPY {transfer.target} FROM {file} (FORMAT csv, HEADER false, AUTO_DETECT false, ALLOW_QUOTED_NULLS false)"
)
