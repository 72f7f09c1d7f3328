"""Imports a CSV or Parquet file with DuckDB, which parses it in parallel and sends binary COPY."""

from duckdb_support import CSV_OPTIONS, attach, connect, look_up
from plugin import Job, quote_text, source_file

job = Job.from_environment()
file = source_file()
database = connect(job)
attach(database, "target", job.target_url, "READ_WRITE")
table = look_up(database, "target", job.target_table)
options = f"{CSV_OPTIONS}, HEADER true" if file.suffix == ".csv" else "FORMAT parquet"
database.execute(f"COPY target.{table.qualified_name} ({table.column_list}) FROM {quote_text(str(file))} ({options})")
