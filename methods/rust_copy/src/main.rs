//! Feeds one binary COPY into another, for each table in `TABLES_FILE`.

mod connection;

use anyhow::{Context, Result};
use bytes::{Bytes, BytesMut};
use futures_util::{SinkExt, TryStreamExt};
use std::{env, fs, pin::pin};
use tokio_postgres::Client;

/// The source sends a message for each row. The target does less work when it gets few large ones.
const CHUNK_BYTES: usize = 64 * 1024;

// One thread: handing every row to another would cost more than relaying it.
#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let tables = fs::read_to_string(env::var("TABLES_FILE").context("TABLES_FILE")?)?;
    let (source, target) =
        tokio::try_join!(connection::open("SOURCEDB"), connection::open("TARGETDB"))?;
    // A policy that would hide rows becomes an error.
    source.batch_execute("SET row_security = off").await?;
    let look_up = source
        .prepare(&fs::read_to_string("../common/copy-out.sql")?)
        .await?;
    for table in tables.lines() {
        let copy_out: String = source.query_one(&look_up, &[&table]).await?.get(0);
        let copy_in = format!("COPY {table} FROM STDIN (FORMAT binary)");
        relay(&source, &copy_out, &target, &copy_in)
            .await
            .with_context(|| format!("cannot copy {table}"))?;
    }
    Ok(())
}

async fn relay(source: &Client, copy_out: &str, target: &Client, copy_in: &str) -> Result<()> {
    let (rows, sink) = tokio::try_join!(
        source.copy_out(copy_out),
        target.copy_in::<_, Bytes>(copy_in)
    )?;
    let (mut rows, mut sink) = (pin!(rows), pin!(sink));
    let mut chunk = BytesMut::with_capacity(CHUNK_BYTES);
    while let Some(row) = rows.try_next().await? {
        if chunk.len() + row.len() > CHUNK_BYTES {
            // Unlike `send`, `feed` does not wait for a flush.
            sink.feed(chunk.split().freeze()).await?;
            chunk.reserve(CHUNK_BYTES);
        }
        chunk.extend_from_slice(&row);
    }
    sink.feed(chunk.freeze()).await?;
    sink.finish().await?;
    Ok(())
}
