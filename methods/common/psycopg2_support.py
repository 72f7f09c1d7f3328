"""Connections and a streaming COPY for the plugins that load through psycopg2."""

import csv
import os
import secrets
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, BinaryIO

import psycopg2

from plugin import Table

BUFFER_BYTES = 64 * 1024


def connect(url: str) -> Any:
    """Returns a cursor. Nothing is committed until its connection is told to."""
    return psycopg2.connect(url, client_encoding="UTF8").cursor()


def fetch(cursor: Any, statement: str) -> list[Any]:
    cursor.execute(statement)
    return list(cursor)


def copy_in(target: Any, name: str, table: Table, options: str, produce: Callable[[BinaryIO], object]) -> None:
    """Loads what `produce` writes. It runs in a thread behind a pipe, so both servers work at once in fixed memory."""
    read_end, write_end = os.pipe()

    def write() -> None:
        with os.fdopen(write_end, "wb", BUFFER_BYTES) as pipe:
            produce(pipe)

    with ThreadPoolExecutor(1) as thread, os.fdopen(read_end, "rb", BUFFER_BYTES) as pipe:
        writing = thread.submit(write)
        try:
            target.copy_expert(f"COPY {name} ({table.column_list}) FROM STDIN ({options})", pipe, BUFFER_BYTES)
        finally:
            pipe.close()  # Frees a producer that is waiting for a COPY that has failed.
            # To COPY, a producer that failed looks like the end of the data.
            failure = writing.exception()
            if failure and not isinstance(failure, BrokenPipeError):
                raise failure


def copy_frames(target: Any, name: str, table: Table, frames: Iterable[Any]) -> None:
    """Streams pandas frames as CSV into one COPY."""
    # pandas writes NULL and an empty string alike, so NULL gets a marker that no value will equal.
    null = secrets.token_hex(8)

    def write(pipe: BinaryIO) -> None:
        for frame in frames:
            # Quoted text cannot be taken for COPY's end marker. NULL's marker is quoted too, hence FORCE_NULL.
            pipe.write(frame.to_csv(header=False, index=False, na_rep=null, quoting=csv.QUOTE_NONNUMERIC).encode())

    copy_in(target, name, table, f"FORMAT csv, NULL '{null}', FORCE_NULL ({table.column_list})", write)


def relay(source: Any, query: str, target: Any, name: str, table: Table) -> None:
    """Streams a query's rows from one binary COPY into another."""
    statement = f"COPY ({query}) TO STDOUT (FORMAT binary)"
    copy_in(target, name, table, "FORMAT binary", lambda pipe: source.copy_expert(statement, pipe))
