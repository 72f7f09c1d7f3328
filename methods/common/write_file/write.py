"""Writes a source table to SOURCE_FILE, as pyarrow writes Parquet or pandas writes HDF5 in its table layout.

Integers, floats and booleans keep their types. Every other type is written as its text.
"""

import secrets
from collections.abc import Iterator
from functools import partial

import pandas
import pyarrow
import pyarrow.csv
import pyarrow.parquet

from plugin import Job, describe, quote_name, source_file
from psycopg2_support import connect, fetch

TYPES = {"int2": "int16", "int4": "int32", "int8": "int64", "float4": "float32", "float8": "float64", "bool": "bool"}
ROW_GROUP_ROWS = 1024 * 1024
ROW_GROUP_BYTES = 128 << 20

job = Job.from_environment()
file = source_file()
source = connect(job.source_url)
table = describe(job.source_table, partial(fetch, source))
types = {name: TYPES.get(type_name, "string") for name, type_name in table.column_types.items()}


def aggregate(expression: str) -> dict[str, int]:
    columns = ", ".join(expression.format(quote_name(name)) for name in types)
    return dict(zip(types, fetch(source, f"SELECT {columns} FROM {table.own_rows}")[0], strict=True))


def pieces() -> Iterator[pyarrow.Table]:
    """The rows in pieces of pyarrow's usual row group. An empty table gives one empty piece."""
    rows = job.work_folder / "rows.csv"
    with rows.open("wb") as out:
        source.execute("SET extra_float_digits = 3")
        source.copy_expert(f"COPY ({table.select}) TO STDOUT (FORMAT csv, HEADER)", out)
    reader = pyarrow.csv.open_csv(
        rows,
        pyarrow.csv.ReadOptions(block_size=16 << 20),
        pyarrow.csv.ParseOptions(newlines_in_values=True, ignore_empty_lines=False),
        pyarrow.csv.ConvertOptions(
            column_types=types,
            null_values=[""],
            true_values=["t"],
            false_values=["f"],
            strings_can_be_null=True,
            quoted_strings_can_be_null=False,
        ),
    )
    gathered = reader.schema.empty_table()
    for batch in reader:
        gathered = pyarrow.concat_tables([gathered, pyarrow.table(batch)])
        while gathered.num_rows > ROW_GROUP_ROWS or gathered.nbytes > ROW_GROUP_BYTES:
            yield gathered.slice(0, ROW_GROUP_ROWS)
            gathered = gathered.slice(min(ROW_GROUP_ROWS, gathered.num_rows))
    yield gathered
    rows.unlink()


if file.suffix == ".parquet":
    with pyarrow.parquet.ParquetWriter(file, pyarrow.schema(types.items())) as writer:
        for piece in pieces():
            writer.write_table(piece)
else:
    # pandas has no NULL but a float's NaN, so a column with either is kept as text. Text needs its width in advance.
    special = aggregate("count(*) FILTER (WHERE coalesce({}::text, 'NaN') = 'NaN')")
    types |= {name: "string" for name, count in special.items() if count}
    widths = aggregate("greatest(max(octet_length({}::text)), 16)")
    missing = secrets.token_hex(8)
    with pandas.HDFStore(file, "w") as store:
        for piece in pieces():
            sizes = {name: widths[name] for name in types if types[name] == "string"}
            store.append("rows", piece.to_pandas(), index=False, min_itemsize=sizes or None, nan_rep=missing)
