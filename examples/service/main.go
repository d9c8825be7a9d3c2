// Command service is a model of an ingestion service. It runs the jobs of a file on their schedules, and
// serves a status page at /, the same as JSON at /status, /metrics for Prometheus, and /healthz.
//
// An interrupt lets the loads in progress finish; a second one ends it at once, which is safe too.
//
// It needs no set-up: without -jobs it runs pipeline.yaml on DuckDB, with a vendor that it makes up.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/lading-go/lading/duckdb"
	"github.com/lading-go/lading/loader"
	"github.com/lading-go/lading/loader/jobs"
	"github.com/lading-go/lading/secret"
)

const shutdownGrace = 20 * time.Second

func main() {
	file := flag.String("jobs", "", "the jobs `file`; the default is a demonstration")
	dir := flag.String("dir", "lading-service", "the `folder` for the database, and the demonstration's files")
	address := flag.String("listen", "127.0.0.1:8080", "the `address` of the status page, which asks for no password")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	listener, err := net.Listen("tcp", *address)
	if err == nil {
		err = run(ctx, listener, *file, *dir, slog.Default())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, listener net.Listener, file, dir string, log *slog.Logger) (err error) {
	defer listener.Close()
	host := jobs.Host{Variables: os.Getenv, Secrets: os.Getenv, MaskKey: secret.New(os.Getenv("LADING_MASK_KEY"))}
	if file == "" {
		if file, host, err = demonstrate(dir); err != nil {
			return err
		}
	}
	host.Options = loader.Options{Logger: log}
	list, err := jobs.Open(file, host)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return err
	}
	wh, err := duckdb.Open(filepath.Join(dir, "lading.duckdb"), duckdb.Options{}) // or snowflake.New, or bigquery.New
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, wh.Close()) }()
	log.Info("started", "jobs", file, "status", "http://"+listener.Addr().String())
	return serve(ctx, listener, wh, list, log)
}

// serve keeps the pages up until the last load has ended.
func serve(ctx context.Context, listener net.Listener, wh store, list jobs.List, log *slog.Logger) error {
	b := newBoard(wh, list)
	server := &http.Server{Handler: routes(ctx, b, listener.Addr(), log), ReadHeaderTimeout: 5 * time.Second}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	})
	group.Go(func() error {
		defer server.Close()
		runner := jobs.Runner{Warehouse: wh, Grace: shutdownGrace, Done: b.record}
		return runner.OnSchedule(ctx, list)
	})
	return group.Wait()
}
