"""What the Python plugins share. `python -m plugin PACKAGE...` prints those packages' versions on one line."""

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

NUMBER_TYPES = {"int2", "int4", "int8", "float4", "float8", "numeric"}
FRAME_TYPES = NUMBER_TYPES | {"bool", "text", "varchar", "bpchar", "date", "time", "timestamp", "timestamptz"}


@dataclass(frozen=True, repr=False)  # No repr, because the URLs hold passwords.
class Job:
    """One table to copy. Its names are already quoted for SQL."""

    source_url: str
    target_url: str
    source_table: str
    target_table: str
    work_folder: Path

    @classmethod
    def from_environment(cls) -> "Job":
        return cls(
            source_url=os.environ["SOURCEDB"],
            target_url=os.environ["TARGETDB"],
            source_table=os.environ["SOURCE_TABLE"],
            target_table=os.environ["TARGET_TABLE"],
            work_folder=Path(os.environ["WORK_DIR"]),
        )


@dataclass(frozen=True)
class Table:
    """A table as the catalog has it, with no name quoted."""

    schema: str
    name: str
    partitioned: bool
    column_types: dict[str, str]
    """The writable columns in order, each with its type's name, such as `int8`. Generated columns are left out."""

    @property
    def columns(self) -> list[str]:
        return list(self.column_types)

    @property
    def qualified_name(self) -> str:
        return f"{quote_name(self.schema)}.{quote_name(self.name)}"

    @property
    def column_list(self) -> str:
        return ", ".join(map(quote_name, self.columns))

    @property
    def own_rows(self) -> str:
        """A FROM item that includes the table's partitions, but not the tables that inherit from it."""
        return self.qualified_name if self.partitioned else f"ONLY {self.qualified_name}"

    @property
    def select(self) -> str:
        return f"SELECT {self.column_list} FROM {self.own_rows}"

    @property
    def select_scalars(self) -> str:
        """A query for a data frame that is bound for CSV or SQL literals.

        A frame cannot write arrays, JSON, bytes and the like as PostgreSQL reads them, so those are fetched as text.
        """
        columns = ", ".join(
            quote_name(name) if type_name in FRAME_TYPES else f"{quote_name(name)}::text AS {quote_name(name)}"
            for name, type_name in self.column_types.items()
        )
        return f"SELECT {columns} FROM {self.own_rows}"


def describe(table: str, query: Callable[[str], Iterable[Sequence[Any]]]) -> Table:
    """Looks a table up. `query` returns the rows of a statement, so each tool can use its own driver."""
    rows = list(
        query(f"""
            SELECT nspname::text, relname::text, relkind = 'p' AS partitioned, attname::text, typname::text
            FROM pg_class
            JOIN pg_namespace ON pg_namespace.oid = relnamespace
            JOIN pg_attribute ON attrelid = pg_class.oid
            JOIN pg_type ON pg_type.oid = atttypid
            WHERE pg_class.oid = {quote_text(table)}::regclass AND attnum > 0 AND attgenerated = ''
            ORDER BY attnum""")
    )
    if not rows:
        sys.exit(f"{table} has no column to copy")
    schema, name, partitioned = rows[0][:3]
    return Table(schema, name, bool(partitioned), {row[3]: row[4] for row in rows})


def source_file() -> Path:
    """The file that a method for files is to load. Its suffix is .csv, .parquet or .hdf5."""
    return Path(os.environ["SOURCE_FILE"])


def quote_name(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def quote_text(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


if __name__ == "__main__":
    from importlib.metadata import version

    print(", ".join(f"{package} {version(package)}" for package in sys.argv[1:]))
