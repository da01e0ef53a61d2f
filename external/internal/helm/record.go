// Package helm reads Helm's own record of a release.
//
// Helm 3 and Helm 4 keep each revision in the same way (pkg/storage/driver): a Secret with the labels owner, name,
// version and status, whose entry "release" is base64 of gzipped JSON. That holds the chart's values and its rendered
// Secrets, so no error here quotes any of it.
package helm

import (
	"compress/gzip"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// maxRecordBytes bounds a revision when it is unpacked. Its Secret holds at most 1 MiB.
const maxRecordBytes = 64 << 20

var errNoRecord = errors.New("is not in Helm's format")

// Record is one revision.
type Record struct {
	// Namespace is that of each object that names none. Flux may keep the Secret in another.
	Namespace     string
	FirstDeployed time.Time
	IsRollback    bool
	manifest      string
}

// Unpack takes the Secret's entry as the server sends it. Its error completes a sentence about the Secret.
func Unpack(entry string) (*Record, error) {
	unpacked := func(to io.Writer) (int64, error) {
		packed, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, base64.NewDecoder(base64.StdEncoding, strings.NewReader(entry))))
		if err != nil {
			return 0, err
		}
		return io.Copy(to, io.LimitReader(packed, maxRecordBytes+1))
	}
	// Measuring first takes a third of the memory that a growing buffer would.
	size, err := unpacked(io.Discard)
	if size > maxRecordBytes {
		return nil, fmt.Errorf("unpacks to more than the limit of %d MiB", maxRecordBytes>>20)
	} else if err != nil {
		return nil, errNoRecord
	}
	var text strings.Builder
	text.Grow(int(size))
	if _, err := unpacked(&text); err != nil || !gjson.Valid(text.String()) || !gjson.Get(text.String(), "name").Exists() {
		return nil, errNoRecord
	}
	record := gjson.Parse(text.String())
	info := record.Get("info")
	return &Record{
		Namespace: strings.Clone(record.Get("namespace").Str), FirstDeployed: info.Get("first_deployed").Time(),
		IsRollback: strings.HasPrefix(info.Get("description").Str, "Rollback to "), manifest: record.Get("manifest").Str,
	}, nil
}
