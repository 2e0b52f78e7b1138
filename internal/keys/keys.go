// Package keys stores Jev keys, each for one endpoint: in the system's keyring,
// or else in a file that only the user can read.
//
// Each endpoint has a record in the user's settings folder, which holds the key
// or says that the keyring does. So the keyring, which can be slow or locked,
// is consulted only when a key is known to be there and is about to be sent.
package keys

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/natefinch/atomic"
	"github.com/zalando/go-keyring"

	"github.com/sayso-guard/sayso/internal/paths"
	"github.com/sayso-guard/sayso/internal/textfile"
)

// Variable is where a key comes from when none is stored.
const Variable = "TYPESAFE_API_KEY"

// MaxLength bounds a key.
const MaxLength = 2048

const (
	version = 1
	service = "sayso"

	readTimeout  = 1500 * time.Millisecond
	writeTimeout = time.Minute // the keyring may be asking for its password
)

// Place is where a key is kept.
type Place string

// The places. Nowhere is the zero value.
const (
	Nowhere Place = ""
	Keyring Place = "keyring"
	File    Place = "file"
)

type record struct {
	Version  int    `json:"version"`
	Endpoint string `json:"endpoint"`
	Place    Place  `json:"place"`
	Key      string `json:"key,omitempty"`
	// Stored changes when the key in the keyring is replaced, which invalidates the cache.
	Stored time.Time `json:"stored"`
}

// Store is one user's keys. It is safe for concurrent use.
// An endpoint is a base URL as jev.Endpoint.Resolve spells it.
type Store struct {
	Home string

	fetched sync.Map // a cache of keys from the keyring, by record
}

// Path is the file that holds the endpoint's record.
func (s *Store) Path(endpoint string) string {
	name := sha256.Sum256([]byte(endpoint))
	return filepath.Join(paths.Config(s.Home), ".keys", fmt.Sprintf("%x.json", name[:8]))
}

// Get returns the key stored for the endpoint; with none, the place is [Nowhere].
func (s *Store) Get(endpoint string) (string, Place, error) {
	r, err := s.read(endpoint)
	if err != nil || r.Place != Keyring {
		return r.Key, r.Place, err
	}
	if key, ok := s.fetched.Load(r); ok {
		return key.(string), Keyring, nil
	}
	key, err := withTimeout(readTimeout, func() (string, error) { return keyring.Get(service, s.account(endpoint)) })
	if err != nil {
		return "", Keyring, fmt.Errorf(`the keyring did not give the key (%w): unlock it, or run "sayso key set --file"`, err)
	}
	s.fetched.Store(r, key)
	return key, Keyring, nil
}

// Set stores the key in the preferred place, or in a file when the keyring will
// not take it, and returns where it went.
func (s *Store) Set(endpoint, key string, preferred Place) (Place, error) {
	if key == "" || len(key) > MaxLength || strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return Nowhere, errors.New("that is not a key: a key is one word of printable ASCII")
	}
	old, _ := s.read(endpoint) // a damaged record is about to be replaced
	r := record{Version: version, Endpoint: endpoint, Place: File, Key: key, Stored: time.Now().UTC()}
	if preferred == Keyring && updateKeyring(func() error { return keyring.Set(service, s.account(endpoint), key) }) == nil {
		r.Place, r.Key = Keyring, ""
	}
	if err := s.write(r); err != nil {
		return Nowhere, err
	}
	if old.Place == Keyring && r.Place == File {
		_ = s.deleteFromKeyring(endpoint) // an unreachable keyring is the usual reason for moving to a file
	}
	return r.Place, nil
}

// Remove deletes the endpoint's key, and returns where it was.
func (s *Store) Remove(endpoint string) (Place, error) {
	r, err := s.read(endpoint)
	if err == nil && r.Place == Nowhere {
		return Nowhere, nil
	}
	if err := os.Remove(s.Path(endpoint)); err != nil {
		return Nowhere, err
	}
	if r.Place == Keyring {
		if err := s.deleteFromKeyring(endpoint); err != nil && !errors.Is(err, keyring.ErrNotFound) {
			return Keyring, fmt.Errorf("sayso no longer uses the key, but the keyring still holds it: %w", err)
		}
	}
	return cmp.Or(r.Place, File), nil
}

func (s *Store) read(endpoint string) (record, error) {
	text, err := textfile.Read(s.Path(endpoint), 8*MaxLength)
	if errors.Is(err, fs.ErrNotExist) {
		return record{}, nil
	} else if err != nil {
		return record{}, err
	}
	var r record
	// The decoder's own error could quote the key.
	if json.Unmarshal([]byte(text), &r) != nil || r.Version != version || r.Endpoint != endpoint {
		return record{}, fmt.Errorf(`%s is damaged: run "sayso key set" again`, s.Path(endpoint))
	}
	return r, nil
}

func (s *Store) write(r record) error {
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	path := s.Path(r.Endpoint)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	// People keep their settings folder in a repository.
	if err := os.WriteFile(filepath.Join(filepath.Dir(path), ".gitignore"), []byte("*\n"), 0o600); err != nil {
		return err
	}
	// A new file is private, but a replacement inherits the old file's mode.
	if err := os.Chmod(path, 0o600); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return atomic.WriteFile(path, bytes.NewReader(data))
}

// account names the home folder too, so that a scratch home never gets the user's real key.
func (s *Store) account(endpoint string) string { return endpoint + " for " + s.Home }

func (s *Store) deleteFromKeyring(endpoint string) error {
	return updateKeyring(func() error { return keyring.Delete(service, s.account(endpoint)) })
}

func updateKeyring(do func() error) error {
	_, err := withTimeout(writeTimeout, func() (string, error) { return "", do() })
	return err
}

// withTimeout gives up on a keyring call, which cannot be cancelled.
func withTimeout(timeout time.Duration, do func() (string, error)) (string, error) {
	type result struct {
		key string
		err error
	}
	done := make(chan result, 1)
	go func() {
		key, err := do()
		done <- result{key, err}
	}()
	select {
	case r := <-done:
		return r.key, r.err
	case <-time.After(timeout):
		return "", fmt.Errorf("no answer within %v", timeout)
	}
}
