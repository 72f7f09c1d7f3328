"""A DuckDB with servers attached, for the DuckDB plugins."""

from dataclasses import dataclass
from importlib.resources import files
from urllib.parse import parse_qsl, unquote, urlsplit

import duckdb

from plugin import Job, Table, describe, quote_text

# The dialect is known, so nothing is sniffed. A quoted empty string must not become NULL.
CSV_OPTIONS = "FORMAT csv, AUTO_DETECT false, ALLOW_QUOTED_NULLS false"


@dataclass(frozen=True)
class Transfer:
    """A job in DuckDB's SQL: `select` reads the source's rows, and `target` is the table with its column list."""

    database: duckdb.DuckDBPyConnection
    select: str
    target: str


def connect(job: Job) -> duckdb.DuckDBPyConnection:
    database = duckdb.connect(
        config={
            "autoinstall_known_extensions": False,
            "allow_persistent_secrets": False,
            "temp_directory": str(job.work_folder / "spill"),
            # Keeping the order would make parallel scans wait for each other, or buffer.
            "preserve_insertion_order": False,
        }
    )
    extensions = files("duckdb_extension_postgres_scanner") / "extensions" / f"v{duckdb.__version__}"
    database.load_extension(str(extensions / "postgres_scanner.duckdb_extension"))
    # A DuckDB list has one depth and no lower bound, so arrays are exact only as text.
    database.execute("SET GLOBAL pg_array_as_varchar = true")
    return database


def prepare(job: Job) -> Transfer:
    database = connect(job)
    attach(database, "source", job.source_url, "READ_ONLY")
    attach(database, "target", job.target_url, "READ_WRITE")
    table = look_up(database, "source", job.source_table)
    return Transfer(
        database,
        select=f"SELECT {table.column_list} FROM source.{table.qualified_name}",
        target=f"target.{table.qualified_name} ({table.column_list})",
    )


def look_up(database: duckdb.DuckDBPyConnection, side: str, table: str) -> Table:
    return describe(table, lambda query: database.sql(f"FROM postgres_query('{side}', {quote_text(query)})").fetchall())


def attach(database: duckdb.DuckDBPyConnection, name: str, url: str, mode: str) -> None:
    """The password goes in a secret, because DuckDB's errors show the connection string."""
    parts = urlsplit(url)
    password = quote_text(unquote(parts.password or ""))
    database.execute(f"CREATE SECRET {name} (TYPE postgres, PASSWORD {password})")
    address = {"host": parts.hostname, "port": parts.port, "user": parts.username, "dbname": parts.path[1:]}
    settings = {key: unquote(str(value)) for key, value in address.items() if value} | dict(parse_qsl(parts.query))
    keywords = " ".join(f"{key}={quote_setting(value)}" for key, value in settings.items())
    database.execute(f"ATTACH {quote_text(keywords)} AS {name} (TYPE postgres, SECRET {name}, {mode})")


def quote_setting(value: str) -> str:
    return "'" + value.replace("\\", "\\\\").replace("'", "\\'") + "'"
