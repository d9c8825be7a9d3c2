package loader_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lading-go/lading/loader"
	"github.com/lading-go/lading/secret"
	"github.com/lading-go/lading/warehouse"
)

// people has a good and a bad row for each of ann and bob.
func (s *spy) people(mask warehouse.Mask, keys ...string) loader.Job {
	job := s.job(warehouse.Table{Name: "t", Keys: keys, History: true, Columns: []warehouse.Column{
		{Name: "id", Type: warehouse.Int64}, {Name: "email", Type: warehouse.String, Mask: mask}, {Name: "shop", Type: warehouse.String}, {Name: "n", Type: warehouse.Int64},
	}}, source(batch(file("a.csv", "id,email,shop,n\n1,ann,a,1\n2,bob,a,2\n1,ann,a,x\n2,bob,a,x\n"))))
	job.MaskKey, job.MaxRejects = secret.New("key"), 9
	return job
}

func (s *spy) erase(job loader.Job, key loader.Key) loader.RepairResult {
	s.t.Helper()
	result, err := loader.Erase(s.t.Context(), s, job, []loader.Key{key}, loader.RepairOptions{})
	require.NoError(s.t, err)
	return result
}

// idsKept lists those in the table and its log, and then the lines of its rejects.
func (s *spy) idsKept() string {
	return s.query("SELECT id FROM t UNION SELECT id FROM t_changes ORDER BY 1") + "; " + s.query("SELECT DISTINCT line_number FROM _lading_rejects ORDER BY 1")
}

func TestAnEraseReachesWhatWasStoredBeforeAMaskCameOrWent(t *testing.T) {
	for _, masks := range [][2]warehouse.Mask{{"", warehouse.HashMask}, {warehouse.HashMask, ""}} {
		s := newSpy(t)
		s.run(s.people(masks[0], "email", "shop"))
		job := s.people(masks[1], "email", "shop")
		_, err := loader.StartOver(t.Context(), s, job)
		require.NoError(t, err)
		s.run(job)

		s.erase(job, loader.Key{"email": "ann", "shop": "a"})
		assert.Equal(t, "2; 5", s.idsKept(), masks)
		job.Reload = true
		assert.EqualValues(t, 2, s.run(job).Filtered, masks)
	}
}

func TestAnEraseTakesAMaskedValueAsTheTableHasIt(t *testing.T) {
	s := newSpy(t)
	job := s.people(warehouse.HashMask, "email")
	s.run(job)
	s.erase(job, loader.Key{"email": s.query("SELECT email FROM t WHERE id = 1")})
	job.Reload = true
	s.run(job)
	assert.Equal(t, "2; 5", s.idsKept())
}

func TestAnEraseFindsAMaskedRejectFromUnderOtherKeys(t *testing.T) {
	s := newSpy(t)
	s.run(s.people(warehouse.HashMask, "id"))
	job := s.people(warehouse.HashMask, "email")
	job.Redefine = true
	s.run(job)
	s.erase(job, loader.Key{"email": "ann"})
	assert.Equal(t, "2; 5", s.idsKept())
}

func TestAnEraseFindsANumberHoweverARejectSpellsIt(t *testing.T) {
	s := newSpy(t)
	job := s.people("", "id")
	job.Source = source(batch(file("a.csv", "id,email,shop,n\n2,bob,a,2\n0047,ann\n47.0,ann\n47.5,cy\n147,di\n")))
	s.run(job)
	s.erase(job, loader.Key{"id": "47"})
	assert.Equal(t, "2; 5 6", s.idsKept())
}

func TestAnEraseNamesAChildThatItCannotSearch(t *testing.T) {
	s := newSpy(t)
	table := warehouse.Table{Name: "t", Keys: []string{"id"}, Children: []warehouse.Child{{Name: "tags", Each: "tags"}}}
	job := s.job(table, source(batch(file("a.jsonl", `{"id":1,"email":"ann","tags":["a"]}`))))
	s.run(job)
	job.Table.Keys, job.Table.Children, job.Redefine = []string{"email"}, nil, true
	s.run(job)
	assert.Contains(t, s.erase(job, loader.Key{"email": "ann"}).Notices[0].String(), "tags was filled under other keys")
}
