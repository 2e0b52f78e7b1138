package shell

import (
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/sayso-guard/sayso/guard/value"
)

const (
	stdin  = 0
	stdout = 1
	stderr = 2

	firstNamedFD        = 10 // where Bash starts numbering for {name}>file
	firstSubstitutionFD = 63
)

// stream is the file, pipe or text that a descriptor refers to. A nil one is the terminal.
type stream struct {
	content []value.Value // what reading it may give
	wasRead bool          // by the builtin read

	path    *value.Value // the file behind it
	at      Site
	appends bool
	kept    bool // it was opened by exec, so output is passed on as it comes

	fd      int // its number, for a process substitution
	consume func(value.Value)
}

// isInputFile reports whether s reads a file, which Linux opens anew for whoever writes to /dev/fd/N.
func (s *stream) isInputFile() bool { return s != nil && s.path != nil && s.content != nil }

// descriptor is an open file descriptor. After a branch, one number can have several.
type descriptor struct {
	fd     int
	stream *stream
}

func (s state) streams(fd int) []*stream {
	var streams []*stream
	for _, d := range s.descriptors {
		if d.fd == fd {
			streams = append(streams, d.stream)
		}
	}
	return streams
}

// attach makes fd lead to the streams. With none, it leads to the terminal.
func (s *state) attach(fd int, streams ...*stream) {
	descriptors := make([]descriptor, 0, len(s.descriptors)+1)
	for _, d := range s.descriptors {
		if d.fd != fd {
			descriptors = append(descriptors, d)
		}
	}
	for _, stream := range streams {
		descriptors = append(descriptors, descriptor{fd, stream})
	}
	s.descriptors = descriptors
}

func (s *state) duplicate(fd, from int) { s.attach(fd, s.streams(from)...) }

// joinDescriptors lists the terminal explicitly for a descriptor that only one side has redirected.
func (sh *shell) joinDescriptors(a, b []descriptor) []descriptor {
	if slices.Equal(a, b) || !sh.spend(16*(1+len(a))*(1+len(b))) {
		return a
	}
	both := slices.Concat(a, b)
	for _, d := range both {
		sameFD := func(other descriptor) bool { return other.fd == d.fd }
		if d.fd <= stderr && (!slices.ContainsFunc(a, sameFD) || !slices.ContainsFunc(b, sameFD)) {
			both = append(both, descriptor{fd: d.fd})
		}
	}
	return union(a, both, math.MaxInt, equal, nil)
}

// descriptorAt returns the descriptor that a path such as /dev/stdin names.
func descriptorAt(name string) (int, bool) {
	if !strings.Contains(name, "/dev/") && !strings.Contains(name, "/proc/") {
		return 0, false
	}
	name = path.Clean(name)
	if fd := slices.Index([]string{"/dev/stdin", "/dev/stdout", "/dev/stderr"}, name); fd >= 0 {
		return fd, true
	}
	for _, folder := range []string{"/dev/fd/", "/proc/self/fd/", "/proc/thread-self/fd/", "/proc/" + value.Name + "/fd/"} { // the last is $$
		if number, ok := strings.CutPrefix(name, folder); ok {
			fd, err := strconv.Atoi(number)
			return fd, err == nil
		}
	}
	return 0, false
}

func (sh *shell) read(path value.Value) value.Value {
	if at := sh.site(); !sh.stopped {
		return sh.machine.Read(at, path)
	}
	return value.From()
}

// input is what reading a descriptor gives; nil for the terminal.
func (sh *shell) input(fd int) *value.Value {
	var options []value.Value
	for _, s := range sh.streams(fd) {
		if s == nil {
			continue
		}
		if s.content == nil && s.path != nil { // opened for writing, as in ">& /dev/tcp/… 0>&1"
			s.content = []value.Value{sh.read(*s.path)}
		}
		options = append(options, s.content...)
	}
	if len(options) == 0 {
		return nil
	}
	content := pick(sh, options, summarizeValues)
	sh.scan(content.Text)
	return &content
}

func (sh *shell) inputOrUnknown(fd int) value.Value {
	if content := sh.input(fd); content != nil {
		return *content
	}
	return value.From()
}
