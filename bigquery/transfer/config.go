package transfer

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strconv"

	pb "cloud.google.com/go/bigquery/datatransfer/apiv1/datatransferpb"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/lading-go/lading/bigquery"
	"github.com/lading-go/lading/bigquery/internal/dialect"
	"github.com/lading-go/lading/bigquery/internal/inplace"
	"github.com/lading-go/lading/internal/binding"
	"github.com/lading-go/lading/internal/names"
	"github.com/lading-go/lading/warehouse"
)

const (
	dataSource  = "google_cloud_storage"
	tableParam  = "destination_table_name_template"
	tablePrefix = "_lading_transfer_"
)

// A Config says what to transfer. Table and URI are required.
type Config struct {
	// Table is the spec that the rows will be merged by.
	Table warehouse.Table

	// URI names the files, as in gs://bucket/exports/*.csv. Each run loads all that match.
	URI string

	// Format says how to read them, as in an in-place load.
	Format bigquery.Format

	// Header lists the fields of CSV files in order, since the service loads them by position. The
	// default is the fields that the table's columns read.
	Header []string

	// Schedule is in the service's words, as in "every 24 hours", and at most every 15 minutes. Without
	// one, only [Transfer.Start] runs the transfer.
	Schedule string

	// ServiceAccount is the address of the account that runs the transfer. The default is the caller's.
	ServiceAccount string

	// Dataset holds the transfer's table. The default is that of the targets.
	Dataset string

	// Name tells a transfer from the others in the dataset. The default is the table's.
	Name string
}

// resolve returns the transfer as the service should have it, and completes its table.
func (c Config) resolve(table *inplace.Table) (_ *pb.TransferConfig, err error) {
	format := inplace.Format(c.Format)
	if _, key, ok := dialect.SplitURI(c.URI); !ok || key == "" {
		return nil, errors.New("its URI must look like gs://bucket/folder/*.csv")
	}
	if c.Table, err = c.Table.Resolve(); err != nil {
		return nil, err
	}
	if table.Format, err = format.ForFile(c.URI); err != nil || format.Check() != nil {
		return nil, cmp.Or(err, format.Check())
	}
	if table.Format.Kind == inplace.CSV {
		if table.Header, err = c.header(); err != nil {
			return nil, err
		}
	}
	name, params := cmp.Or(c.Name, c.Table.Name), c.params(table.Format)
	layout := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", name, params, table.Header))
	table.ID, table.Name = "transfer:"+name, fmt.Sprintf("%s%s_%x", tablePrefix, names.ASCII(name, 60), layout[:6])

	want := &pb.TransferConfig{
		DisplayName: "lading " + name, DataSourceId: dataSource,
		Destination:       &pb.TransferConfig_DestinationDatasetId{DestinationDatasetId: table.Dataset},
		Params:            &structpb.Struct{Fields: map[string]*structpb.Value{tableParam: structpb.NewStringValue(table.Name)}},
		ScheduleOptionsV2: &pb.ScheduleOptionsV2{Schedule: &pb.ScheduleOptionsV2_ManualSchedule{ManualSchedule: &pb.ManualSchedule{}}},
	}
	for name, value := range params {
		want.Params.Fields[name] = structpb.NewStringValue(value)
	}
	if c.Schedule != "" {
		want.ScheduleOptionsV2.Schedule = &pb.ScheduleOptionsV2_TimeBasedSchedule{TimeBasedSchedule: &pb.TimeBasedSchedule{Schedule: c.Schedule}}
	}
	return want, nil
}

func (c Config) header() ([]string, error) {
	if len(c.Header) > 0 {
		return slices.Clone(c.Header), nil
	}
	header := binding.New(c.Table).WantedFields()
	if len(header) == 0 || slices.ContainsFunc(c.Table.Columns, func(c warehouse.Column) bool { return c.Position > 0 }) {
		return nil, errors.New("the spec does not show the files' fields; set Header")
	}
	return header, nil
}

// params load text as an in-place load does, but keep each header, for the merge to check.
func (c Config) params(format inplace.Format) map[string]string {
	params := map[string]string{"data_path_template": c.URI, "write_disposition": "MIRROR", "max_bad_records": "0", "file_format": string(format.Kind)}
	switch format.Kind {
	case inplace.Avro:
		params["use_avro_logical_types"], params["decimal_target_types"] = "true", "NUMERIC,BIGNUMERIC"
	case inplace.Parquet:
		params["parquet_enable_list_inference"], params["parquet_enum_as_string"], params["decimal_target_types"] = "true", "true", "NUMERIC,BIGNUMERIC"
	case inplace.JSONLines:
		params["file_format"], params["field_delimiter"], params["quote"], params["preserve_ascii_control_characters"] = "CSV", "\x01", "", "true"
	default:
		params["field_delimiter"], params["skip_leading_rows"] = format.Separator, strconv.Itoa(format.SkipRows)
		params["allow_quoted_newlines"], params["preserve_ascii_control_characters"] = "true", "true"
		if format.Latin1 {
			params["encoding"] = "ISO_8859_1"
		}
	}
	return params
}
