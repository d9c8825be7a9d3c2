package warehousetest

import (
	"github.com/stretchr/testify/require"

	"github.com/lading-go/lading/loader"
	"github.com/lading-go/lading/warehouse"
)

func preflight(s *suite) {
	optional[warehouse.Preflighter](s)
	table := spec("id:int64 v:string", warehouse.Upsert, "id")
	s.load(table, "id,v\n1,a\n", counts{Inserted: 1})
	misfit := spec("id:int64 v:bytes", warehouse.Upsert, "id")

	report, err := loader.Preflight(s.Context(), s.Warehouse, s.newJob(table, "id,v\n2,b\n"), s.newJob(misfit, ""))
	require.ErrorIs(s, err, loader.ErrPreflightFailed)
	require.Len(s, report.Failed(), 1, "%s", report)
	require.Contains(s, report.Failed()[0].Detail, "column v")
	require.Contains(s, report.String(), "ok      the edge values of every type come back unchanged\n")
	s.requireRows(table, "1|a")
	require.EqualValues(s, 1, s.state(table.Name, loader.DefaultStream).Head)
}
