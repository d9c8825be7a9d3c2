package cookbook_test

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/lading-go/lading/loader"
	"github.com/lading-go/lading/secret"
	"github.com/lading-go/lading/warehouse"
)

// A hook keeps the domain of each address, and the address itself is stored only as a hash.
func Example_hookAndMask() {
	wh := inMemory()
	defer wh.Close()
	job := loader.Job{
		Table: warehouse.Table{Name: "customers", Columns: []warehouse.Column{
			{Name: "email", Type: warehouse.String, Mask: warehouse.HashMask},
			{Name: "domain", Type: warehouse.String, Fill: warehouse.ByHook},
		}},
		Source:     oneFile("customers.csv", "email\nann@Acme.example\nbo@test.example\nunknown\n"),
		MaskKey:    secret.New("32 random bytes, from your vault"),
		MaxRejects: 1,
	}
	job.Hook = func(row *loader.Row) error {
		email, _ := row.Get("email")
		_, domain, found := strings.Cut(strings.ToLower(email), "@")
		switch {
		case !found:
			return errors.New("the address has no domain")
		case domain == "test.example":
			row.Drop()
		}
		row.Set("domain", domain)
		return nil
	}
	fmt.Println(loader.Run(context.Background(), wh, job))

	var email, domain string
	err := wh.DB().QueryRow("SELECT email, domain FROM customers").Scan(&email, &domain)
	fmt.Println(len(email), domain, err)
	// Output:
	// customers: 3 read, 1 inserted, 1 filtered, 1 rejected <nil>
	// 64 acme.example <nil>
}
