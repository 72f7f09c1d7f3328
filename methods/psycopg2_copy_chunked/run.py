"""Copies in chunks, each committed together with its checkpoint, so that a restart loses and repeats no row."""

import sys
from collections.abc import Iterator
from functools import partial
from typing import Any

from plugin import Job, Table, describe, quote_name, quote_text
from psycopg2_support import connect, fetch, relay

CHUNK_ROWS = 250_000
CHUNK_PAGES = 2_048


def key_bounds(source: Any, table: Table, key: list[str], bound: str | None) -> Iterator[str]:
    """Yields the last key of each full chunk after `bound`, as SQL."""
    columns = ", ".join(key)
    literals = ", ".join(f"quote_literal({column})" for column in key)
    while rows := fetch(
        source,
        f"""SELECT {literals} FROM (
                SELECT {columns} FROM {table.own_rows} WHERE {between(key, bound, None)}
                ORDER BY {columns} OFFSET {CHUNK_ROWS - 1} LIMIT 1) last""",
    ):
        bound = ", ".join(rows[0])
        yield bound


def page_bounds(pages: int, bound: str | None) -> Iterator[str]:
    """Yields row addresses after `bound`, as SQL. From PostgreSQL 14, a range of them reads only its own pages."""
    done = int(bound.strip("'()").split(",")[0]) if bound else 0
    return (f"'({page},0)'" for page in range(done + CHUNK_PAGES, pages, CHUNK_PAGES))


def between(key: list[str], after: str | None, through: str | None) -> str:
    limits = {">": after, "<=": through}
    return " AND ".join(f"({', '.join(key)}) {sign} ({bound})" for sign, bound in limits.items() if bound) or "true"


def inspect(source: Any, name: str) -> tuple[list[str], str, int]:
    """Returns the primary key, the files that hold the rows, and the pages in the largest of them."""
    relation = f"{quote_text(name)}::regclass"
    key = fetch(
        source,
        f"""SELECT attname FROM pg_constraint JOIN pg_attribute ON attrelid = conrelid AND attnum = ANY (conkey)
            WHERE conrelid = {relation} AND contype = 'p' ORDER BY array_position(conkey, attnum)""",
    )
    [(files, pages)] = fetch(
        source,
        f"""SELECT array_agg(pg_relation_filenode(relid) ORDER BY relid)::text,
                   max(pg_relation_size(relid)) / current_setting('block_size')::int
            FROM (SELECT relid FROM pg_partition_tree({relation}) UNION SELECT {relation}) members""",
    )
    return [quote_name(column) for (column,) in key], files, pages


def main() -> None:
    job = Job.from_environment()
    source, target = connect(job.source_url), connect(job.target_url)
    # One snapshot for the run, so that a row that moves between chunks is still copied once.
    source.connection.set_session(isolation_level="REPEATABLE READ", readonly=True)
    table = describe(job.source_table, partial(fetch, source))
    key, files, pages = inspect(source, job.source_table)
    order = ", ".join(key) or f"the pages of files {files}"

    [(number,)] = fetch(target, f"SELECT {quote_text(job.target_table)}::regclass::oid")
    # The server may still be committing for a run that was killed.
    target.execute(f"SELECT pg_advisory_lock({number})")
    checkpoint = f"{quote_name(table.schema)}.psycopg2_checkpoint_{number}"
    target.execute(f"CREATE TABLE IF NOT EXISTS {checkpoint} (copied_by text NOT NULL, bound text NOT NULL)")
    saved = fetch(target, f"SELECT copied_by, bound FROM {checkpoint}")
    # The checkpoint goes with the last chunk, so rows without one are those of a finished copy.
    if not saved and fetch(target, f"SELECT 1 FROM {table.own_rows} LIMIT 1"):
        print(f"{job.target_table} has rows and no checkpoint, so there is nothing to resume.", file=sys.stderr)
        return
    saved_order, after = saved[0] if saved else (order, None)
    if saved_order != order:
        sys.exit(f"The source was rewritten or its key changed. Empty {job.target_table}, drop {checkpoint} and rerun.")

    def copy_chunk(after: str | None, through: str | None) -> None:
        query = f"{table.select} WHERE {between(key or ['ctid'], after, through)}"
        relay(source, query, target, job.target_table, table)

    for bound in key_bounds(source, table, key, after) if key else page_bounds(pages, after):
        copy_chunk(after, bound)
        target.execute(f"DELETE FROM {checkpoint}")
        target.execute(f"INSERT INTO {checkpoint} VALUES ({quote_text(order)}, {quote_text(bound)})")
        target.connection.commit()
        after = bound
    copy_chunk(after, None)
    target.execute(f"DROP TABLE {checkpoint}")
    target.connection.commit()


main()
