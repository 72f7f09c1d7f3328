"""Reads chunks with pandas and streams them as CSV into COPY."""

from pandas_support import read
from plugin import Job
from psycopg2_support import connect, copy_frames

job = Job.from_environment()
table, frames = read(job.source_url, job.source_table)
target = connect(job.target_url)
copy_frames(target, job.target_table, table, frames)
target.connection.commit()
