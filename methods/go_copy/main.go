// Command go_copy pipes one binary COPY into another, for each table in TABLES_FILE.
package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"runtime"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"
)

const (
	// The most that pgx puts in one message: 64 KiB less the header. The source sends a message for each row.
	chunkBytes = 64*1024 - 5
	// pgx would otherwise make a system call for every 8 KiB.
	readBytes = 256 * 1024
)

func main() {
	// Waking a second thread for every chunk costs more than relaying it.
	runtime.GOMAXPROCS(1)
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	tables, err := os.ReadFile(os.Getenv("TABLES_FILE"))
	if err != nil {
		return err
	}
	lookUp, err := os.ReadFile("../common/copy-out.sql")
	if err != nil {
		return err
	}
	source, err := connect(ctx, os.Getenv("SOURCEDB"))
	if err != nil {
		return err
	}
	defer source.Close(ctx)
	target, err := connect(ctx, os.Getenv("TARGETDB"))
	if err != nil {
		return err
	}
	defer target.Close(ctx)

	// A policy that would hide rows becomes an error.
	if err := source.Exec(ctx, "SET row_security = off").Close(); err != nil {
		return err
	}
	if _, err := source.Prepare(ctx, "look_up", string(lookUp), nil); err != nil {
		return err
	}
	for line := range strings.Lines(string(tables)) {
		table := strings.TrimSuffix(line, "\n")
		if err := relay(ctx, source, target, table); err != nil {
			return fmt.Errorf("cannot copy %s: %w", table, err)
		}
	}
	return nil
}

func connect(ctx context.Context, url string) (*pgconn.PgConn, error) {
	config, err := pgconn.ParseConfig(url)
	if err != nil {
		return nil, err
	}
	// The names of the tables are in UTF-8, whatever the database holds.
	config.RuntimeParams["client_encoding"] = "UTF8"
	config.BuildFrontend = func(reader io.Reader, writer io.Writer) *pgproto3.Frontend {
		return pgproto3.NewFrontend(bufio.NewReaderSize(reader, readBytes), writer)
	}
	return pgconn.ConnectConfig(ctx, config)
}

func relay(ctx context.Context, source, target *pgconn.PgConn, table string) error {
	found := source.ExecPrepared(ctx, "look_up", [][]byte{[]byte(table)}, nil, nil).Read()
	if found.Err != nil {
		return found.Err
	}
	reader, writer := io.Pipe()
	sourceDone := make(chan struct{})
	go func() {
		defer close(sourceDone)
		chunks := bufio.NewWriterSize(writer, chunkBytes)
		_, err := source.CopyTo(ctx, chunks, string(found.Rows[0][0]))
		if err == nil {
			err = chunks.Flush()
		}
		// An error makes the target abort its COPY, so that it never commits part of a table.
		writer.CloseWithError(err)
	}()
	_, err := target.CopyFrom(ctx, reader, "COPY "+table+" FROM STDIN (FORMAT binary)")
	reader.Close()
	<-sourceDone
	return err
}
