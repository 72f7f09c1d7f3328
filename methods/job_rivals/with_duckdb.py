"""The work of `bench csv` in DuckDB: with_duckdb.py WORK FILE OUTPUT ROWS PATTERN."""

import sys

import duckdb

TYPES = {"id": "VARCHAR", "name": "VARCHAR", "price": "BIGINT", "in_stock": "BOOLEAN"}
READ = "FROM read_csv($file, header = true, auto_detect = false, columns = $columns)"
# DuckDB cuts text files by size and not by rows, so these are about what one of the sample's rows takes.
ROW_BYTES = {"csv": 24, "json": 63}


def main() -> None:
    work, file, output, rows, pattern = sys.argv[1:]
    database = duckdb.connect(config={"autoinstall_known_extensions": False})
    columns = TYPES if work in ("json", "parquet") else dict.fromkeys(TYPES, "VARCHAR")
    values = {"file": file, "columns": columns}
    folder = output.replace("'", "''")
    if work == "search":
        found = " OR ".join(f"contains({column}, $pattern)" for column in columns)
        database.execute(f"COPY ({READ} WHERE {found}) TO '{folder}/matches.csv'", values | {"pattern": pattern})
        return
    # Its files then hold the rows in any order, which is less than bench does and lets every thread write.
    database.execute("SET preserve_insertion_order = false")
    if work == "parquet":
        options = f"FORMAT parquet, ROW_GROUP_SIZE {int(rows)}, ROW_GROUPS_PER_FILE 1"
    else:
        options = f"FORMAT {work}, FILE_SIZE_BYTES {int(rows) * ROW_BYTES[work]}"
        options += ", ARRAY true" if work == "json" else ""
    database.execute(f"COPY ({READ}) TO '{folder}' ({options}, PER_THREAD_OUTPUT true)", values)


if __name__ == "__main__":
    main()
