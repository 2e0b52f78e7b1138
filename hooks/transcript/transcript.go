// Package transcript reads conversations. A [Follower] follows the files to which hosts
// append one JSON object a line, and a [Builder] makes the human's history of the rows.
package transcript

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/sayso-guard/sayso/internal/textfile"
)

const (
	// MaxRow is the size of the longest line that is read. Rows hold whole images.
	MaxRow = 32 << 20

	maxFiles = 64  // how many transcripts are remembered
	tailSize = 256 // how many bytes before the offset are compared, to notice a rewritten file

	// Hosts write rows in batches, about 100 ms late.
	maxWait = time.Second
	poll    = 5 * time.Millisecond
)

// ErrNone is the cause of an ask when the host names no transcript.
var ErrNone = errors.New("the host gave no transcript")

// TooOld is the cause of an ask when a transcript does not say who wrote what.
func TooOld(host, version string) error {
	return fmt.Errorf("version %s of %s is too old to mark the human's messages in its transcript", version, host)
}

// Index is what a host keeps of a transcript.
type Index interface {
	// Add takes the next row, which may be torn or not JSON at all.
	Add(row string)
}

// Follower keeps an index of each transcript that it was recently asked about,
// and reads only what was appended since. It is safe for concurrent use.
type Follower[I Index] struct {
	fresh func() I
	files *lru.Cache[string, *followed[I]]
}

type followed[I Index] struct {
	sync.Mutex
	index  I
	info   fs.FileInfo
	offset int64
	tail   []byte
}

// NewFollower returns a follower that starts each transcript with a fresh index.
func NewFollower[I Index](fresh func() I) *Follower[I] {
	files, _ := lru.New[string, *followed[I]](maxFiles) // fails only for a size below 1
	return &Follower[I]{fresh, files}
}

// Read brings the transcript's index up to date and passes it to use.
func (f *Follower[I]) Read(ctx context.Context, path string, use func(I)) error {
	if path == "" {
		return ErrNone
	}
	state := new(followed[I])
	if known, ok, _ := f.files.PeekOrAdd(path, state); ok {
		state = known
		f.files.Get(path)
	}
	state.Lock()
	defer state.Unlock()

	file, info, err := textfile.Open(path)
	if err != nil {
		return fmt.Errorf("the transcript cannot be read: %w", err)
	}
	defer file.Close()
	if !os.SameFile(info, state.info) || !bytes.Equal(state.tail, tailAt(file, state.offset)) {
		state.index, state.info, state.offset = f.fresh(), info, 0
	}
	size, err := scan(ctx, io.NewSectionReader(file, state.offset, info.Size()-state.offset), state.index.Add)
	state.offset += size
	state.tail = tailAt(file, state.offset)
	if err != nil {
		return fmt.Errorf("the transcript %s cannot be read: %w", path, err)
	}
	use(state.index)
	return nil
}

// Await is [Follower.Read], repeated for up to a second while the file is
// missing or use reports that the rows it needs have not yet come.
func (f *Follower[I]) Await(ctx context.Context, path string, use func(I) (complete bool)) error {
	for deadline := time.Now().Add(maxWait); ; time.Sleep(poll) {
		complete := false
		err := f.Read(ctx, path, func(index I) { complete = use(index) })
		if complete || err != nil && !errors.Is(err, fs.ErrNotExist) || ctx.Err() != nil || time.Now().After(deadline) {
			return err
		}
	}
}

func tailAt(file io.ReaderAt, offset int64) []byte {
	tail := make([]byte, min(offset, tailSize))
	n, _ := file.ReadAt(tail, offset-int64(len(tail))) // a short tail does not match
	return tail[:n]
}

// Rows passes each row of a transcript to add, and remembers nothing.
func Rows(ctx context.Context, path string, add func(row string)) error {
	file, _, err := textfile.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = scan(ctx, file, add)
	return err
}

// First returns the first row of a transcript.
func First(path string) (first string, err error) {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	err = Rows(ctx, path, func(row string) {
		first = row
		stop()
	})
	if first != "" {
		return first, nil
	}
	return "", cmp.Or(err, io.ErrUnexpectedEOF)
}

// scan passes on whole rows, and returns how many bytes they took.
func scan(ctx context.Context, r io.Reader, add func(string)) (size int64, err error) {
	lines := bufio.NewScanner(r)
	lines.Buffer(make([]byte, 16<<10), MaxRow)
	lines.Split(wholeRows)
	for lines.Scan() {
		size += int64(len(lines.Bytes()))
		add(string(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff"))))
		if ctx.Err() != nil {
			return size, context.Cause(ctx)
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return size, fmt.Errorf("it has a row of over %d MB", MaxRow>>20)
	}
	return size, lines.Err()
}

// wholeRows leaves a last line that is still being written for the next read.
func wholeRows(data []byte, atEOF bool) (int, []byte, error) {
	if end := bytes.IndexByte(data, '\n') + 1; end > 0 {
		return end, data[:end], nil
	}
	if atEOF && json.Valid(data) {
		return len(data), data, nil
	}
	return 0, nil, nil
}
