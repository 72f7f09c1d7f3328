"""Reads chunks with pandas and streams them as CSV into COPY."""

import csv
import secrets
from typing import BinaryIO

from pandas_support import read
from plugin import Job
from psycopg2_support import connect, copy_in

# pandas writes NULL and an empty string alike, so NULL gets a marker that no value will equal.
NULL = secrets.token_hex(8)

job = Job.from_environment()
table, frames = read(job.source_url, job.source_table)


def write(pipe: BinaryIO) -> None:
    for frame in frames:
        # Quoted text cannot be taken for COPY's end marker. NULL's marker is quoted too, hence FORCE_NULL.
        pipe.write(frame.to_csv(header=False, index=False, na_rep=NULL, quoting=csv.QUOTE_NONNUMERIC).encode())


target = connect(job.target_url)
copy_in(target, job.target_table, table, f"FORMAT csv, NULL '{NULL}', FORCE_NULL ({table.column_list})", write)
target.connection.commit()
