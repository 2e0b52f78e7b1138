package evolution

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/natefinch/atomic"

	"github.com/sayso-guard/sayso/internal/textfile"
)

const (
	version         = 1 // the format of every receipt
	maxReceiptBytes = 64 << 20
)

// The kinds of receipt. A receipt's id is KIND_…, and its folder KINDs.
const (
	resolutionKind   = "resolution"
	reviewKind       = "review"
	installationKind = "installation"
	agentKind        = "agent"
)

// header starts every receipt.
type header struct {
	Version int       `json:"v"`
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
}

func newHeader(kind string) header {
	return header{version, kind + "_" + strings.ToLower(rand.Text()[:12]), time.Now()}
}

func (h header) head() header { return h }

type receipt interface{ head() header }

func (s Service) save(r receipt) error {
	kind, _, _ := strings.Cut(r.head().ID, "_")
	file := s.path(kind+"s", r.head().ID+".json")
	data, err := json.MarshalIndent(r, "", "  ")
	if err := errors.Join(err, os.MkdirAll(filepath.Dir(file), 0o700)); err != nil {
		return err
	}
	return atomic.WriteFile(file, bytes.NewReader(data))
}

// load reads a receipt. The id comes from the agent, so it is validated first.
func load[R receipt](s Service, kind, id string) (*R, error) {
	unknown := fmt.Errorf("there is no %s %q", kind, id)
	name, ok := strings.CutPrefix(id, kind+"_")
	if !ok || strings.Trim(name, "0123456789abcdefghijklmnopqrstuvwxyz") != "" {
		return nil, unknown
	}
	file := s.path(kind+"s", id+".json")
	data, err := textfile.ReadBytes(file, maxReceiptBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, unknown
	} else if err != nil {
		return nil, err
	}
	var r R
	if json.Unmarshal(data, &r) != nil || r.head().Version != version || r.head().ID != id {
		return nil, fmt.Errorf("%s is damaged, or from another version of sayso", file)
	}
	return &r, nil
}
