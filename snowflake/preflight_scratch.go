package snowflake

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/lading-go/lading/internal/sqlgen"
	"github.com/lading-go/lading/internal/sqlrun"
	"github.com/lading-go/lading/snowflake/internal/dialect"
	"github.com/lading-go/lading/snowflake/internal/session"
	"github.com/lading-go/lading/warehouse"
)

const scratchPrefix = "_LADING_PREFLIGHT_"

// A scratch is a warehouse in the work schema whose every table has a prefix. So it needs no right that a load does not.
type scratch struct {
	*Warehouse
	id      warehouse.CommitID
	inPlace bool
}

func (w *Warehouse) newScratch(req warehouse.PreflightRequest) *scratch {
	own := *w
	own.names.Schema, own.names.Prefix = w.names.Work, scratchPrefix+strings.ToUpper(string(req.ID))+"_"
	own.opts.CreateNothing, own.opts.Layouts = false, nil
	own.opts.Staging.Stage = cmp.Or(w.opts.Staging.Stage, defaultStage) // so that no load creates it
	return &scratch{&own, req.ID, slices.ContainsFunc(req.Jobs, func(job warehouse.PreflightJob) bool {
		_, ours := job.Source.(source)
		return ours
	})}
}

func (s *scratch) moveToOwnSchema() { s.names.Schema, s.names.Work = s.names.Prefix, s.names.Prefix }

// tryPut stages an empty file, which Remove takes away.
func (s *scratch) tryPut(ctx context.Context, on *session.Session) error {
	file, err := os.CreateTemp("", "lading-preflight-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	folder := s.commitFolder(s.id)
	return cmp.Or(file.Close(), on.Exec(ctx, s.putStatement(file.Name(), folder), "REMOVE "+folder.String()))
}

func (s *scratch) Rows(ctx context.Context, table string, columns []warehouse.Column) ([][]any, error) {
	list := make([]string, len(columns))
	for i, c := range columns {
		list[i] = s.names.Column(c.Name)
		if _, _, isDecimal := c.Type.Decimal(); isDecimal {
			list[i] = dialect.Call("TO_VARCHAR", list[i]) // the driver may give a float
		} else if c.Type == warehouse.JSON {
			list[i] = dialect.Call("TO_JSON", list[i])
		}
	}
	return sqlrun.Values(s.pool.DB.QueryContext(ctx, "SELECT "+strings.Join(list, ", ")+" FROM "+s.names.Table(table).String())) //nolint:rowserrcheck // Values checks
}

func (s *scratch) InPlace(path string) warehouse.Source {
	if !s.inPlace {
		return nil
	}
	return s.LocalFiles(Local{Paths: []string{path}}, InPlaceOptions{})
}

func (s *scratch) Remove(ctx context.Context) error {
	database, startsWith := dialect.Quote(s.names.Database), " STARTS WITH "+dialect.Text(scratchPrefix)
	work := database + "." + dialect.Quote(s.names.Work)
	return s.pool.Private(ctx, func(on *session.Session) (failure error) {
		for _, kind := range [][3]string{
			{"TABLE", "SHOW TERSE TABLES IN SCHEMA " + work + startsWith, work},
			{"STAGE", "SHOW STAGES IN SCHEMA " + work, work},
			{"SCHEMA", "SHOW TERSE SCHEMAS IN DATABASE " + database + startsWith, database},
		} {
			rows, err := on.Query(ctx, kind[1])
			if !session.Denied(err) {
				failure = cmp.Or(failure, err)
			}
			for _, r := range rows {
				name := r.Text("name")
				drop := "DROP " + kind[0] + " IF EXISTS " + kind[2] + "." + dialect.Quote(name)
				if id, isScratch := strings.CutPrefix(name, scratchPrefix); strings.HasPrefix(name, s.names.Prefix) {
					failure = cmp.Or(failure, on.Exec(ctx, drop))
				} else if isScratch && sqlgen.Stale(id[:min(len(id), len(s.id))], time.Now().AddDate(0, 0, -1)) {
					_ = on.Exec(ctx, drop) // it may be another role's
				}
			}
		}
		return failure
	})
}
