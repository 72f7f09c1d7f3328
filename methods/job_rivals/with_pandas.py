"""The work of `bench csv` in pandas, a chunk at a time: with_pandas.py WORK FILE OUTPUT ROWS PATTERN."""

import json
import sys
from pathlib import Path

import pandas as pd

# The writers are 10 to 20% quicker with Python's own strings than with the dtype "str".
TYPES = {"id": "object", "name": "object", "price": "int64", "in_stock": "bool"}


def partition(file: str, output: Path, rows: int) -> None:
    """pandas cannot tell byte offsets, so it only counts the rows of each partition, and converts one column."""
    chunks = pd.read_csv(file, chunksize=rows, usecols=["in_stock"], dtype=TYPES, na_filter=False)
    sizes = [len(chunk) for chunk in chunks]
    manifest = {"total_rows": sum(sizes) + 1, "partition_size": rows, "partitions": sizes}
    (output / "manifest.json").write_text(json.dumps(manifest))


def transform(file: str, output: Path, rows: int, kind: str) -> None:
    # For CSV, values stay text, as in bench.
    types = dict.fromkeys(TYPES, "object") if kind == "csv" else TYPES
    for number, chunk in enumerate(pd.read_csv(file, chunksize=rows, dtype=types, na_filter=False), 1):
        segment = output / f"{number}.{kind}"
        if kind == "csv":
            chunk.to_csv(segment, index=False)
        elif kind == "json":
            chunk.to_json(segment, orient="records")
        else:
            chunk.to_parquet(segment, index=False)


def search(file: str, output: Path, rows: int, pattern: str) -> None:
    with (output / "matches.csv").open("w") as matches:
        for number, chunk in enumerate(pd.read_csv(file, chunksize=rows, dtype="str", na_filter=False)):
            found = pd.Series(False, index=chunk.index)
            for column in chunk.columns:
                found |= chunk[column].str.contains(pattern, regex=False)
            chunk[found].to_csv(matches, index=False, header=number == 0)


def main() -> None:
    work, file, output, rows, pattern = sys.argv[1:]
    if work == "partition":
        partition(file, Path(output), int(rows))
    elif work == "search":
        search(file, Path(output), int(rows), pattern)
    else:
        transform(file, Path(output), int(rows), work)


if __name__ == "__main__":
    main()
