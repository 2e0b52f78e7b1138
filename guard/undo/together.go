package undo

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/internal/git"
	"github.com/sayso-guard/sayso/internal/paths"
)

// addNewerLogs has a restored database lose a log that came after the calls, since SQLite would replay it.
func (p *Plan) addNewerLogs(ctx context.Context) {
	listed := map[Name]bool{}
	for _, step := range p.Steps {
		listed[step.Path] = step.IsFile()
	}
	for _, step := range slices.Clone(p.Steps) {
		if step.Wanted.Type != File || step.Now.same(step.Wanted) {
			continue
		}
		for _, name := range []Name{step.Path + "-wal", step.Path + "-journal"} {
			if now := lstat(string(name)); !listed[name] && now.Size > 0 {
				p.Steps = append(p.Steps, Step{Item: Item{Path: name}, Now: identify(ctx, string(name), now), Conflict: changedSince})
			}
		}
	}
}

// spreadConflicts refuses all of a group when part of it has changed since.
func (p *Plan) spreadConflicts() {
	groupOf := func(step Step) Item {
		if root, ok := repositoryOf(step.Path); ok && step.IsFile() {
			return Item{Path: root, Ref: git.Head}.group()
		}
		return step.group()
	}
	conflicts := map[Item]bool{}
	for _, step := range p.Steps {
		conflicts[groupOf(step)] = conflicts[groupOf(step)] || step.Conflict != ""
	}
	for i, step := range p.Steps {
		if group := groupOf(step); conflicts[group] && group.IsFile() {
			p.Steps[i].Conflict = cmp.Or(step.Conflict, withDatabase)
		} else if conflicts[group] {
			p.Steps[i].Conflict = cmp.Or(step.Conflict, withRepository)
		}
	}
}

// spareRepositories leaves a new repository whole unless all of its own folder can go.
func (p *Plan) spareRepositories() {
	for _, r := range p.Records {
		for _, c := range r.Changes {
			root, isGits := strings.CutSuffix(string(c.Path), "/.git")
			if !isGits || c.Before.Exists() || !lstat(string(c.Path)).Exists() {
				continue
			}
			at := slices.IndexFunc(p.Steps, func(step Step) bool { return step.Item == c.Item })
			for i, step := range p.Steps {
				switch {
				case !paths.Within(string(step.Path), root) || step.Wanted.Exists():
				case at < 0:
					p.Steps[i].Problem = withRepository
				default:
					p.Steps[i].Conflict = cmp.Or(step.Conflict, p.Steps[at].Conflict)
				}
			}
		}
	}
}

// pairMoves finds what was too large to keep or to remove, and was only renamed.
func (p *Plan) pairMoves() {
	identity := func(s State) State {
		if s.Type == Folder {
			return State{Type: Folder, Inode: s.Inode}
		}
		return State{Type: s.Type, Inode: s.Inode, Size: s.Size, Modified: s.Modified}
	}
	arrived := map[State]*Step{}
	for i, step := range p.Steps {
		if step.IsFile() && step.Now.Exists() && step.Conflict == "" && !step.Wanted.Exists() {
			arrived[identity(step.Now)] = &p.Steps[i]
		}
	}
	for i, step := range p.Steps {
		if source := arrived[identity(step.Wanted)]; source != nil && !step.Now.Exists() &&
			(step.Wanted.NotKept != "" || step.Wanted.Size > largeFile) {
			p.Steps[i].MovedTo, source.isSource = source.Path, true
			source.Now.NotKept = cmp.Or(step.Wanted.NotKept, tooLarge)
		}
	}
}

// spareFolders leaves a new folder alone when it holds something that the calls did not put there, or that was not kept.
func (p *Plan) spareFolders() {
	removed, spared := map[string]bool{}, map[Item]bool{}
	for i, step := range slices.Backward(p.Steps) {
		if !step.IsFile() || step.Problem != "" {
			continue
		}
		isEmptied := func() bool {
			names, err := namesIn(string(step.Path))
			return err == nil && !slices.ContainsFunc(names, func(name string) bool { return !removed[path.Join(string(step.Path), name)] })
		}
		switch {
		case step.Wanted.NotKept == generated && step.MovedTo == "": // a tool will make it again
			spared[step.Item] = true
		case step.Now.Type != Folder || step.Wanted.Type == Folder || step.isSource || isEmptied():
			removed[string(step.Path)] = !step.Wanted.Exists()
		case step.Wanted.Exists():
			p.Steps[i].Problem = "a folder with other files has taken its place"
		default:
			spared[step.Item] = true
		}
	}
	p.Steps = slices.DeleteFunc(p.Steps, func(step Step) bool { return spared[step.Item] })
}
