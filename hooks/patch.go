package hooks

import (
	"cmp"
	"errors"
	"strings"

	"github.com/sayso-guard/sayso/guard/call"
)

// PatchActions returns what a patch would do, in order. Codex, OpenCode and DSH share its apply_patch format.
//
// The hosts differ in how much sloppiness they accept, so every line that any
// of them could take for a file's header counts as one.
func PatchActions(patch string) ([]call.Action, error) {
	var files []*filePatch
	for line := range strings.Lines(patch) {
		line = strings.TrimRight(line, "\r\n")
		verb, path := patchHeader(line)
		switch {
		case verb == addFile || verb == updateFile || verb == deleteFile:
			files = append(files, &filePatch{verb: verb, path: path})
		case len(files) == 0:
		case verb == moveTo:
			files[len(files)-1].movedTo = path
		default:
			files[len(files)-1].body = append(files[len(files)-1].body, line)
		}
	}
	if len(files) == 0 {
		return nil, errors.New("the patch names no file")
	}
	var actions []call.Action
	for _, f := range files {
		if f.path == "" {
			return nil, errors.New("the patch has a header without a path")
		}
		actions = append(actions, f.actions()...)
	}
	return actions, nil
}

const (
	addFile    = "Add File"
	updateFile = "Update File"
	deleteFile = "Delete File"
	moveTo     = "Move to"
)

func patchHeader(line string) (verb, path string) {
	rest, ok := strings.CutPrefix(strings.TrimSpace(line), "*** ")
	if !ok {
		return "", ""
	}
	verb, path, _ = strings.Cut(rest, ":")
	return verb, strings.TrimSpace(path)
}

// filePatch is the part of a patch that concerns one file.
type filePatch struct {
	verb, path, movedTo string
	body                []string
}

func (f *filePatch) actions() []call.Action {
	switch f.verb {
	case addFile:
		return []call.Action{call.Write{Path: f.path, Content: hunkSide(f.body, "+")}}
	case deleteFile:
		return []call.Action{call.Delete{Path: f.path}}
	}
	edit := call.Edit{Path: f.path, Replacements: f.replacements()}
	if f.movedTo == "" {
		return []call.Action{edit}
	}
	return []call.Action{edit, call.Move{From: f.path, To: f.movedTo}}
}

// replacements has one item a hunk. It is empty, which says that the result is
// unknown, when a hunk's place depends on more than its own lines.
func (f *filePatch) replacements() []call.Replacement {
	hunks := [][]string{nil}
	for _, line := range f.body {
		switch {
		case strings.TrimRight(line, " ") == "@@", strings.HasPrefix(line, "*** End Patch"):
			hunks = append(hunks, nil)
		case strings.HasPrefix(line, "@@"), strings.HasPrefix(line, "*** End of File"):
			return nil
		default:
			hunks[len(hunks)-1] = append(hunks[len(hunks)-1], cmp.Or(line, " "))
		}
	}
	var all []call.Replacement
	for _, hunk := range hunks {
		r := call.Replacement{Old: hunkSide(hunk, " -"), New: hunkSide(hunk, " +")}
		if r.Old == r.New {
			continue
		}
		if r.Old == "" {
			return nil
		}
		all = append(all, r)
	}
	return all
}

// hunkSide joins the lines that start with one of the signs, without it.
func hunkSide(lines []string, signs string) string {
	var text strings.Builder
	for _, line := range lines {
		if line != "" && strings.Contains(signs, line[:1]) {
			text.WriteString(line[1:])
			text.WriteByte('\n')
		}
	}
	return text.String()
}
