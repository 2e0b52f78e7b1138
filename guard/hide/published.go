package hide

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/guard/leak"
	"github.com/sayso-guard/sayso/guard/mask"
	"github.com/sayso-guard/sayso/internal/paths"
	"github.com/sayso-guard/sayso/internal/textfile"
)

// What is not traced to its file within these limits is hidden.
const (
	maxWords  = 256
	maxTraced = 64 // files
)

// packageFolders are where package managers unpack what they download.
var packageFolders = []string{"/pkg/mod/", "/node_modules/", "/site-packages/", "/dist-packages/", "/.cargo/registry/src/"}

// isInPackage leaves out hidden files and folders there, in which tools keep settings and the user's own bundles.
func isInPackage(file string) bool {
	return slices.ContainsFunc(packageFolders, func(folder string) bool {
		at := strings.LastIndex(file, folder)
		return at >= 0 && !strings.Contains(file[at+len(folder)-1:], "/.")
	})
}

// withoutPublished leaves out the tokens and keys that are nobody's secret because of the file that they were printed from:
// a downloaded package's, a test's that its own repository has committed, and private keys among data for tests.
func (h *Hider) withoutPublished(ctx context.Context, from Source, texts []string, matches []match) []match {
	if len(matches) == 0 {
		return nil
	}
	traced := 0
	for _, name := range namedFiles(from, texts, matches) {
		file, err := filepath.EvalSymlinks(name) // a linked package is the user's own
		if file = filepath.ToSlash(file); err != nil || len(matches) == 0 || traced == maxTraced {
			continue
		}
		labels, inPackage := h.labels.OfRelative(file), isInPackage(file)
		if !inPackage && !leak.IsExample(labels) {
			continue
		}
		traced++
		content, _ := textfile.Read(file, maxFile)
		var held []string
		for _, m := range matches {
			if strings.Contains(content, m.secret) {
				held = append(held, m.secret)
			}
		}
		var committed map[string]bool
		if !inPackage {
			committed = newCommit(path.Dir(file), from.Home).holds(ctx, held)
		}
		matches = slices.DeleteFunc(matches, func(m match) bool {
			return committed[m.secret] || slices.Contains(held, m.secret) && (inPackage || m.kind == mask.PrivateKey && slices.Contains(labels, leak.FixtureLabel))
		})
	}
	return matches
}

// namedFiles lists what may be files among the words of the call, and where a search has put a name before a match.
func namedFiles(from Source, texts []string, matches []match) (files []string) {
	var words []string
	for _, argument := range gjson.Parse(from.Input).ForEach {
		words = append(append(words, argument.Str), strings.FieldsFunc(argument.Str, func(c rune) bool { return strings.ContainsRune(" \t\n\"';&|<>()", c) })...)
	}
	for _, m := range matches {
		const longestLine = 1024
		before := texts[m.text][max(m.start-longestLine, 0):m.start]
		if name, _, found := strings.Cut(before[strings.LastIndexByte(before, '\n')+1:], ":"); found {
			words = append(words, name)
		}
	}
	words = slices.Compact(words)
	dir := from.Dir
	for i, word := range words[:min(len(words), maxWords)] {
		if word = paths.ExpandHome(word, from.Home); !filepath.IsAbs(word) {
			word = path.Join(dir, word)
		}
		if i > 0 && words[i-1] == "cd" {
			dir = word
		} else if files = append(files, word); strings.Contains(path.Base(word), "*") && !strings.Contains(path.Dir(word), "*") {
			matched, _ := filepath.Glob(word) // a malformed pattern matches nothing
			files = append(files, matched...)
		}
	}
	return files
}
