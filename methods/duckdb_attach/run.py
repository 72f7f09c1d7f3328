"""Copies with one statement over two attached databases."""

from duckdb_support import prepare
from plugin import Job

transfer = prepare(Job.from_environment())
transfer.database.execute(f"INSERT INTO {transfer.target} {transfer.select}")
