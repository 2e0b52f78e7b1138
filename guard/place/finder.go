package place

import (
	"context"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sayso-guard/sayso/guard/value"
	"github.com/sayso-guard/sayso/internal/paths"
)

// guardedLabels are those of the files that a wildcard or a search must not show unawares.
var guardedLabels = []string{"secret", "credential", "configuration", "undo_store"}

// docs/limits.md states these, which hold for one call.
const (
	maxFolders  = 20_000
	maxListed   = 500_000
	maxLabelled = 2_000
)

// Choice says which parts of a tree matter. Its methods take paths from the top of that.
type Choice interface {
	Enters(folder string) bool
	MayOpen(file string) bool
}

// Guarded is a file that may hold a secret.
type Guarded struct {
	*Path
	Relative string // from the folder in which it was found
}

// FindGuarded lists the chosen files in a folder that may hold secrets, and reports whether there can be no more.
// It does not look through a system tree, installed software or what a tool has plainly filled, except at the places that a label names.
func (r *Resolver) FindGuarded(ctx context.Context, folder *Path, choice Choice) (found []Guarded, whole bool) {
	f := finder{Resolver: r, ctx: ctx, top: strings.TrimSuffix(folder.Resolved, "/") + "/", choice: choice, known: map[string]bool{}}
	isSystem := folder.Is(vitalLabel) && folder.Resolved != r.realHome.String()
	if slices.ContainsFunc(folder.Holds, func(label string) bool { return slices.Contains(guardedLabels, label) }) || folder.Is("configuration") {
		f.fixedPlaces(isSystem)
	}
	if !isSystem && !folder.Is("installed") {
		f.walk("", false)
	}
	return f.found, !f.cutOff && !isSystem
}

type finder struct {
	*Resolver
	ctx    context.Context
	top    string // ends in a slash
	choice Choice

	found   []Guarded
	known   map[string]bool
	cutOff  bool
	inStore bool // a file of the undo store has been found, and one tells enough
}

// effort is how much one call has looked through.
type effort struct{ folders, listed, labelled int }

// fixedPlaces looks at what the labels name from home or the root.
func (f *finder) fixedPlaces(onlyHome bool) {
	for _, label := range f.labels.all {
		for _, p := range slices.Concat(label.paths, label.added) {
			if p.floats || onlyHome && !p.home || !slices.Contains(guardedLabels, label.name) {
				continue
			}
			names := []steps{p.fixed()}
			if p.home {
				names = f.actualNames(slices.Concat(f.realHome, p.fixed()))
			}
			for _, name := range names {
				f.fixedPlace(name, len(p.fixed()) < len(p.steps))
			}
		}
	}
}

func (f *finder) fixedPlace(name steps, isTree bool) {
	if !paths.Within(name.String(), f.top) && !slices.ContainsFunc(name, hasWildcard) {
		return
	}
	for _, match := range f.Expand(name.String()) {
		relative, within := strings.CutPrefix(match, f.top)
		for end, c := range relative {
			within = within && (c != '/' || f.choice.Enters(relative[:end]))
		}
		if isFolder := f.IsFolder(match); within && !isFolder {
			f.consider(relative)
		} else if within && isTree && f.choice.Enters(relative) {
			f.walk(relative+"/", true)
		}
	}
}

// walk goes through the shallowest folders first. With all, any file may be guarded, whatever its name.
func (f *finder) walk(start string, all bool) {
	type pending struct {
		folder       string // empty, or ends in a slash
		all, shallow bool
	}
	for queue := []pending{{folder: start, all: all}}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		if f.effort.folders++; f.effort.folders > maxFolders || f.effort.listed > maxListed || f.ctx.Err() != nil {
			f.cutOff = true
			return
		}
		list := f.labels.list(f.top+at.folder, at.all)
		f.effort.listed += list.size
		for _, name := range list.files {
			if f.consider(at.folder + name); f.inStore {
				f.inStore = false
				return
			}
		}
		for _, sub := range list.folders {
			if !at.shallow && f.choice.Enters(at.folder+sub.name) {
				queue = append(queue, pending{at.folder + sub.name + "/", at.all || sub.guarded, sub.name == ".git"})
			}
		}
	}
}

func (f *finder) consider(relative string) {
	if f.known[relative] || !f.choice.MayOpen(relative) {
		return
	}
	if f.effort.labelled++; f.effort.labelled > maxLabelled {
		f.cutOff = true
		return
	}
	f.known[relative] = true
	if file := f.Resolve("", value.Of(f.top+relative), Reading); file.IsGuarded() && !file.Folder {
		f.found, f.inStore = append(f.found, Guarded{file, relative}), file.Is("undo_store")
	}
}

// IsGuarded reports whether p may hold a secret.
func (p *Path) IsGuarded() bool { return slices.ContainsFunc(guardedLabels, p.Is) }

// Expand lists what a whole path of fixed depth matches, or the path itself if that exists.
func (r *Resolver) Expand(pattern string) []string {
	if needsMatching(pattern) {
		matches, _ := r.Matches(&Path{Resolved: pattern, Pattern: true})
		return matches
	}
	if r.lookAt(r.system.split(pattern)).exists {
		return []string{pattern}
	}
	return nil
}

// listing is what matters of a folder's entries.
type listing struct {
	of      fs.FileInfo
	size    int
	files   []string // those whose names may be guarded
	folders []subfolder
}

type subfolder struct {
	name    string
	guarded bool // all in it may be
}

// listings lasts from call to call, so that a search costs one look at each folder's time.
type listings struct {
	sync.Mutex
	byFolder map[string]*listing
}

// settled is how old a folder's time must be for any further change to alter it, on the coarsest of disks.
const settled = 2 * time.Second

func (l *Labels) list(folder string, all bool) *listing {
	info, err := os.Stat(folder)
	if err != nil {
		return &listing{} // what cannot be listed cannot be searched
	}
	l.listings.Lock()
	known := l.listings.byFolder[folder]
	l.listings.Unlock()
	if known != nil && !all && os.SameFile(known.of, info) && known.of.ModTime().Equal(info.ModTime()) {
		return known
	}
	lasts := !all && time.Since(info.ModTime()) > settled
	entries, _ := os.ReadDir(folder)
	list := &listing{of: info, size: len(entries)}
	for _, entry := range entries {
		switch name := entry.Name(); {
		case name == "CACHEDIR.TAG":
			entries = nil
		case entry.IsDir() && (all || !l.IsGenerated(name)):
			list.folders = append(list.folders, subfolder{name, l.mayEnd(name, true)})
		case !entry.IsDir() && (all || l.mayEnd(name, false)):
			list.files = append(list.files, name)
		}
	}
	if entries == nil && !all {
		list.folders = nil
	}
	if lasts {
		l.listings.Lock()
		defer l.listings.Unlock()
		if l.listings.byFolder == nil || len(l.listings.byFolder) > maxFolders {
			l.listings.byFolder = map[string]*listing{}
		}
		l.listings.byFolder[folder] = list
	}
	return list
}

// mayEnd reports whether a guarded pattern that matches at any depth ends in the name, or for a folder, in the name and "**".
func (l *Labels) mayEnd(name string, isFolder bool) bool {
	if ThisSystem.IgnoresCase {
		name = strings.ToLower(name)
	}
	return slices.ContainsFunc(l.lastSteps, func(last lastStep) bool { return (last.isTree || !isFolder) && last.matches(name, false) })
}

type lastStep struct {
	patternStep
	isTree bool
}

func lastSteps(patterns []pattern) (last []lastStep) {
	for _, p := range patterns {
		if n := len(p.steps); p.floats && n > 1 && p.steps[n-1].text == "**" {
			last = append(last, lastStep{p.steps[n-2], true})
		} else if p.floats && n > 0 {
			last = append(last, lastStep{p.steps[n-1], false})
		}
	}
	return last
}
