# Loads the Parquet files that work/todo lists, one S3 key a line. Run it with: bench job examples/readings.yml
# Credentials, region and endpoint come from the standard AWS settings, and the password from PGPASSWORD or ~/.pgpass.
db:
  table_name: readings
  conn_str: host=localhost port=5433 dbname=target user=postgres
s3:
  bucket: sensors
  download_batch_size: 4
  downloads_dir: downloads
parquet:
  desired_fields: [id, taken_at, value]
parquet_to_db:
  taken_at: at
work_lists:
  dir: work
