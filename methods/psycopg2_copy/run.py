"""Streams one binary COPY into another with psycopg2."""

from functools import partial

from plugin import Job, describe
from psycopg2_support import connect, fetch, relay

job = Job.from_environment()
source, target = connect(job.source_url), connect(job.target_url)
table = describe(job.source_table, partial(fetch, source))
relay(source, table.select, target, job.target_table, table)
target.connection.commit()
