package warehousetest

import (
	"github.com/lading-go/lading/loader"
	"github.com/lading-go/lading/secret"
	"github.com/lading-go/lading/warehouse"
)

func shapedRows(s *suite) {
	table := spec("email:string day:date n:int64", warehouse.Upsert, "email")
	table.Columns[0].Mask, table.Columns[1].Layout = warehouse.HashMask, "unix-days"
	table.SkipRows = []warehouse.RowFilter{{Column: "email", Pattern: "^test@"}}
	load := func(key, content string) loader.Job {
		job := s.newJob(table, "email,day,n\n"+content)
		job.MaskKey = secret.New(key)
		return job
	}
	s.run(load("first key", "a@example.com,20727,1\ntest@example.com,never,2\nTotal,,3\n"), counts{Inserted: 1, Filtered: 2})
	s.run(load("first key", "test@example.com,0,0\n"), counts{Filtered: 1})
	s.refused(load("second key", "a@example.com,20728,1\n"), loader.ErrRedefined, "another mask key")
	s.requireRows(table, "179f3195a4645c78e566a1762c0e105aab0a2f35261ef37d8647b67a3ae86022|2026-10-01|1")
}
