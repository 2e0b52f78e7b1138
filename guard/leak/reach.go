package leak

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Reach says which files of a tree a program opens. Its methods take paths from the folder in which that starts.
type Reach struct {
	Include, Exclude, ExcludeFolders []string // patterns for names, as grep takes them
	Types                            []string // the same, for ripgrep's types; hidden files of a type are opened
	ExcludePaths                     []string // patterns for whole paths, as find takes them
	Globs                            Rules    // ripgrep's, which outrank all else
	Prefix                           string   // the starting folder, from where Globs and ExcludePaths are written
	Depth                            int      // 0 for any

	SkipsHidden bool
}

// Enters reports whether the program may look into a folder.
func (r *Reach) Enters(folder string) bool {
	name := path.Base(folder)
	switch {
	case r.Depth > 0 && strings.Count(folder, "/")+1 >= r.Depth, anyMatches(r.ExcludeFolders, name), r.excludesPath(folder + "/"):
		return false
	case r.byGlob(folder, true) != Unsaid:
		return r.byGlob(folder, true) == Yes
	}
	return !r.SkipsHidden || name[0] != '.'
}

// MayOpen reports whether the program's options leave a file in. Whether it is hidden or ignored is for [Reach.Opens] to weigh.
func (r *Reach) MayOpen(file string) bool {
	name := path.Base(file)
	if said := r.byGlob(file, false); said != Unsaid || slices.ContainsFunc(r.Globs, func(glob string) bool { return !strings.HasPrefix(glob, "!") }) {
		return said == Yes
	}
	return (r.Include == nil || anyMatches(r.Include, name)) && (r.Types == nil || anyMatches(r.Types, name)) &&
		!anyMatches(r.Exclude, name) && !r.excludesPath(file)
}

// Opens reports whether the program gets to a file and opens it. ignored tells what the ignore files say of each step on the way.
func (r *Reach) Opens(file string, ignored func(step string, isFolder bool) Answer) bool {
	for end, c := range file {
		if folder := file[:end]; c == '/' && (!r.Enters(folder) || r.byGlob(folder, true) != Yes && ignored(folder, true) == Yes) {
			return false
		}
	}
	if !r.MayOpen(file) || r.byGlob(file, false) == Yes {
		return r.MayOpen(file)
	}
	said := ignored(file, false)
	return said == No || said == Unsaid && (!r.SkipsHidden || r.Types != nil || path.Base(file)[0] != '.')
}

func (r *Reach) byGlob(name string, isFolder bool) Answer {
	if len(r.Globs) == 0 {
		return Unsaid
	}
	if said := r.Globs.Match(path.Join(r.Prefix, name), isFolder); said != Unsaid {
		return said
	}
	// Some hosts run their search from within the folder.
	if r.Globs.Match(name, isFolder) == Yes {
		return Yes
	}
	return Unsaid
}

func (r *Reach) excludesPath(name string) bool {
	return slices.ContainsFunc(r.ExcludePaths, func(pattern string) bool { return matchesWhole(pattern, r.Prefix+"/"+name) })
}

func anyMatches(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return doublestar.MatchUnvalidated(strings.TrimSuffix(pattern, "/"), name) })
}

// matchesWhole lets a wildcard stand for slashes too.
func matchesWhole(pattern, name string) bool {
	return doublestar.MatchUnvalidated(strings.ReplaceAll(pattern, "/", "\x00"), strings.ReplaceAll(name, "/", "\x00"))
}

// Answer is what some rules say of a path.
type Answer int

// The answers.
const (
	Unsaid Answer = iota
	Yes
	No
)

// Rules are patterns as a .gitignore has them.
type Rules []string

// ParseRules reads an ignore file.
func ParseRules(text string) (rules Rules) {
	for line := range strings.Lines(text) {
		if line = strings.TrimRight(line, " \r\n"); line != "" && line[0] != '#' {
			rules = append(rules, line)
		}
	}
	return rules
}

// Match says Yes if the last rule that matches the path itself is a plain one, and No if it starts with "!".
func (rules Rules) Match(name string, isFolder bool) Answer {
	for _, rule := range slices.Backward(rules) {
		rule, negated := strings.CutPrefix(rule, "!")
		rule, onlyFolders := strings.CutSuffix(rule, "/")
		subject := name
		if !strings.Contains(rule, "/") {
			subject = path.Base(name)
		} else if strings.HasSuffix(rule, "/**") {
			rule += "/*" // what is in the folder, and not the folder
		}
		switch {
		case onlyFolders && !isFolder || !doublestar.MatchUnvalidated(strings.TrimPrefix(rule, "/"), subject):
		case negated:
			return No
		default:
			return Yes
		}
	}
	return Unsaid
}

// Pathspecs are git's patterns for paths, as given in the folder Dir of the repository at Top.
type Pathspecs struct {
	Top, Dir string
	Words    []string
}

// Match takes a whole path. With no word that selects, all of the repository is meant.
func (p Pathspecs) Match(file string) bool {
	selected, selects := false, false
	for _, word := range p.Words {
		magic := ""
		if long, ok := strings.CutPrefix(word, ":("); ok {
			magic, word, _ = strings.Cut(long, ")")
		} else if short, ok := strings.CutPrefix(word, ":"); ok {
			word = strings.TrimLeft(short, "/!^")
			magic = short[:len(short)-len(word)]
		}
		from, name := p.Dir, file
		if strings.Contains(magic, "top") || strings.Contains(magic, "/") {
			from = p.Top
		} else if path.IsAbs(word) {
			from = "/"
		}
		if strings.Contains(magic, "icase") {
			from, word, name = strings.ToLower(from), strings.ToLower(word), strings.ToLower(name)
		}
		for word = path.Clean("./" + word); word == ".." || strings.HasPrefix(word, "../"); {
			from, word = path.Dir(from), path.Clean("."+word[2:])
		}
		// The folder's own name is no pattern, whatever signs it holds.
		name, within := strings.CutPrefix(name, strings.TrimSuffix(from, "/")+"/")
		matches := within && (word == "." || strings.HasPrefix(name+"/", word+"/") || matchesWhole(word, name) || matchesWhole(word+"/*", name) ||
			strings.Contains(word, "**") && doublestar.MatchUnvalidated(word, name))
		if excludes := strings.Contains(magic, "exclude") || strings.ContainsAny(magic, "!^"); excludes && matches {
			return false
		} else if !excludes {
			selected, selects = selected || matches, true
		}
	}
	return selected || !selects
}
