package shell

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/sayso-guard/sayso/guard/value"
)

// redirections is what it takes to undo those of one statement.
type redirections struct {
	before  state
	changed []int
	opened  int // the length of shell.opened before
}

func (sh *shell) beforeRedirections() redirections {
	return redirections{before: sh.state, opened: len(sh.opened)}
}

func (sh *shell) redirect(stmt *syntax.Stmt, undo *redirections) {
	for _, r := range stmt.Redirs {
		if !sh.spend(itemCost * (1 + len(sh.descriptors))) {
			return
		}
		fds := []int{stdout}
		switch r.Op {
		case syntax.RdrIn, syntax.RdrInOut, syntax.DplIn, syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
			fds[0] = stdin
		case syntax.RdrAll, syntax.RdrAllClob, syntax.AppAll, syntax.AppAllClob:
			fds = append(fds, stderr)
		}
		streams, duplicated := sh.open(r)
		if r.Op == syntax.DplOut && r.N == nil && !duplicated {
			fds = append(fds, stderr)
		}
		if r.N != nil {
			fds[0] = sh.descriptorNumber(r.N.Value)
		}
		for _, fd := range fds {
			again := slices.Contains(undo.changed, fd) || sh.stage.pipes(stmt, fd)
			if closes := duplicated && r.Word.Lit() == "-"; again && !closes && sh.zshDefault(multios) {
				sh.addStreams(fd, streams)
			} else {
				sh.attach(fd, streams...)
			}
		}
		undo.changed = append(undo.changed, fds...)
	}
}

// addStreams is zsh's MULTIOS: output goes to every target, and inputs are read one after another.
func (sh *shell) addStreams(fd int, streams []*stream) {
	if fd == stdin {
		before := sh.inputOrUnknown(fd)
		sh.attach(fd, streams...)
		sh.attach(fd, &stream{content: []value.Value{sh.concat([]value.Value{before, sh.inputOrUnknown(fd)}, "")}})
		return
	}
	before := sh.streams(fd)
	if len(before) == 0 || len(streams) == 0 {
		before = append(before, nil) // the terminal
	}
	sh.attach(fd, union(before, streams, math.MaxInt, equal, nil)...)
}

func (sh *shell) descriptorNumber(text string) int {
	fd, err := strconv.Atoi(text)
	if err != nil {
		fd = sh.freeDescriptor(firstNamedFD)
		sh.setText(strings.Trim(text, "{}"), value.Of(strconv.Itoa(fd)))
	}
	return fd
}

func (sh *shell) freeDescriptor(from int) int {
	for len(sh.streams(from)) > 0 && sh.spend(len(sh.descriptors)) {
		from++
	}
	return from
}

// open returns what a redirection leads to, and whether that was given as a descriptor.
func (sh *shell) open(r *syntax.Redirect) (streams []*stream, duplicated bool) {
	switch r.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		return []*stream{{content: []value.Value{sh.hereDocument(r)}}}, false
	case syntax.WordHdoc:
		text := sh.text(r.Word)
		return []*stream{{content: []value.Value{text.With(text.Text + "\n")}}}, false
	}
	targets := sh.appendFields(nil, r.Word)
	if len(targets) == 1 && (r.Op == syntax.DplIn || r.Op == syntax.DplOut) {
		if targets[0].Text == "-" {
			return []*stream{{}}, true
		}
		if fd, err := strconv.Atoi(strings.TrimSuffix(targets[0].Text, "-")); err == nil {
			return sh.streams(fd), true
		}
	}
	for _, target := range targets { // Bash refuses several, and zsh uses each
		streams = append(streams, sh.openPath(target.Value, r.Op)...)
	}
	return streams, false
}

func (sh *shell) openPath(path value.Value, op syntax.RedirOperator) []*stream {
	if fd, ok := descriptorAt(path.Text); ok {
		streams := sh.streams(fd)
		if len(streams) != 1 || !streams[0].isInputFile() || op == syntax.RdrIn {
			return streams
		}
		path = *streams[0].path
	}
	switch path.Text {
	case "/dev/null":
		return []*stream{{content: []value.Value{{}}}}
	case "/dev/tty":
		return []*stream{nil}
	}
	s := &stream{path: &path, at: sh.site()}
	switch op {
	case syntax.RdrIn, syntax.DplIn:
		s.content = []value.Value{sh.read(path)}
		s.appends = true // a socket can be written to however it was opened
		s.kept = true
		return []*stream{s}
	case syntax.RdrInOut:
		s.content, s.appends = []value.Value{sh.read(path)}, true
	case syntax.AppOut, syntax.AppClob, syntax.AppAll, syntax.AppAllClob:
		s.appends = true
	}
	sh.startCapture(s)
	sh.opened = append(sh.opened, s)
	return []*stream{s}
}

// deliver passes output on to the file or process behind s.
func (sh *shell) deliver(s *stream, at Site, content value.Value, appends bool) {
	switch {
	case sh.stopped:
	case s.consume != nil:
		s.consume(content)
	case s.path != nil:
		at.Dir = s.at.Dir
		sh.machine.Write(at, *s.path, content, appends)
	}
}

// closeStreams ends a statement's redirections, now that their content is known.
func (sh *shell) closeStreams(undo redirections, result outcome) outcome {
	opened := slices.Clone(sh.opened[undo.opened:])
	sh.opened = sh.opened[:undo.opened]
	if len(opened) == 0 && len(undo.changed) == 0 {
		return result
	}
	for _, s := range slices.Backward(opened) {
		if s.fd != 0 {
			undo.changed = append(undo.changed, s.fd)
		}
		if s.path == nil && s.consume == nil {
			continue
		}
		sh.continueFrom(result)
		contents := sh.endCapture(&sh.state, s)
		for _, target := range sh.jumpTargets() {
			contents = union(contents, sh.endCapture(target, s), maxValues, sameValue, summarizeValues)
		}
		for _, content := range contents {
			sh.deliver(s, s.at, content, s.appends)
		}
		result.update(func(after *state) { after.printed = sh.printed })
		if result.failed.dead > result.ok.dead { // opening the file may fail
			result.failed = result.ok
		}
	}
	result.update(func(after *state) {
		for _, fd := range undo.changed {
			if sh.spend(len(after.descriptors)) {
				after.attach(fd, undo.before.streams(fd)...)
			}
		}
	})
	sh.restoreJumps(undo)
	return result
}

// jumpTargets lists the states that left the present statement by exit, return, break or continue.
func (sh *shell) jumpTargets() []*state {
	targets := []*state{&sh.exits.untrapped, &sh.exits.trapped}
	if sh.frame != nil {
		targets = append(targets, &sh.frame.returned.ok, &sh.frame.returned.failed)
	}
	for l := sh.loop; l != nil; l = l.outer {
		targets = append(targets, &l.broke, &l.continued)
	}
	return targets
}

// restoreJumps undoes redirections on the paths that jumped out of them.
func (sh *shell) restoreJumps(undo redirections) {
	for _, target := range sh.jumpTargets() {
		for _, fd := range undo.changed {
			if target.dirs != nil && sh.spend(len(target.descriptors)) {
				target.attach(fd, undo.before.streams(fd)...)
			}
		}
	}
}

// keepStreams makes a statement's redirections last, as exec does.
func (sh *shell) keepStreams(undo redirections) {
	opened := slices.Clone(sh.opened[undo.opened:])
	sh.opened = sh.opened[:undo.opened]
	for _, s := range opened {
		s.kept = true
		sh.endCapture(&sh.state, s)
		sh.deliver(s, s.at, value.Value{}, s.appends)
	}
}
