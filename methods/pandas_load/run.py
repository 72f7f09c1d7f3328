"""Reads a file in chunks with pandas and streams them as CSV into COPY."""

from functools import partial
from typing import Any

import pandas
import pyarrow.parquet

from plugin import Job, describe, source_file
from psycopg2_support import connect, copy_frames, fetch

CHUNK_ROWS = 100_000

job = Job.from_environment()
file = source_file()


def chunks() -> Any:
    if file.suffix == ".hdf5":
        return pandas.read_hdf(file, chunksize=CHUNK_ROWS)
    if file.suffix == ".parquet":
        batches = pyarrow.parquet.ParquetFile(file).iter_batches(CHUNK_ROWS)
        # By default, integers beside a NULL would become floats.
        return (batch.to_pandas(types_mapper=pandas.ArrowDtype) for batch in batches)
    # The values go back out as text, so parsing them would only cost time and digits.
    return pandas.read_csv(file, chunksize=CHUNK_ROWS, dtype=object, keep_default_na=False, na_values=[""])


target = connect(job.target_url)
copy_frames(target, job.target_table, describe(job.target_table, partial(fetch, target)), chunks())
target.connection.commit()
