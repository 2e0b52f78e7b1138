package undo

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"

	"github.com/sayso-guard/sayso/internal/git"
)

// exportCommitted has git check out the files that only a commit holds, and moves them to the store.
func (p *Plan) exportCommitted(ctx context.Context) {
	byRepository := map[Name][]*Step{}
	for i := range p.Steps {
		if step := &p.Steps[i]; step.Wanted.Commit != "" && step.Wanted.Type != Folder && !step.Now.same(step.Wanted) {
			byRepository[step.Wanted.Commit] = append(byRepository[step.Wanted.Commit], step)
		}
	}
	for root, steps := range byRepository {
		scratch := p.writer.path(scratchDir, rand.Text())
		var entries []git.Entry
		for _, step := range steps {
			entry := git.Entry{Path: string(step.Path[len(root)+1:]), Mode: "100644", Object: step.Wanted.ID}
			if step.Wanted.Type == Link {
				entry.Mode = git.Link
			} else if step.Wanted.Mode&0o100 != 0 {
				entry.Mode = git.Executable
			}
			entries = append(entries, entry)
		}
		err := os.MkdirAll(scratch, 0o700)
		if err == nil {
			err = p.git(root).Export(ctx, entries, scratch+"/files", scratch+"/index")
		}
		for i, step := range steps {
			p.takeExported(ctx, step, scratch+"/files/"+entries[i].Path, entries[i], err)
		}
		_ = os.RemoveAll(scratch) // or pruning will
	}
}

func (p *Plan) takeExported(ctx context.Context, step *Step, name string, entry git.Entry, failure error) {
	exported := p.writer.keep(ctx, name, lstat(name))
	switch wasRead := !step.Wanted.fromGit(); {
	case wasRead && exported.ID != step.Wanted.ID: // its bytes were the commit's own, whatever the filters make of them now
		entry.Size = step.Wanted.Size
		contents, err := p.git(step.Wanted.Commit).Contents(ctx, []git.Entry{entry})
		if step.Wanted.Commit = ""; err != nil || writeNew(p.writer.path(objectsDir, entry.Object), contents[0]) != nil {
			step.Problem = "git no longer has its content"
		}
		return
	case !exported.Exists():
		step.Problem = fmt.Sprint("git no longer has its content: ", failure)
		return
	case wasRead:
		exported.Mode = step.Wanted.Mode
	case step.Now.Type == File && step.Now.Mode&0o100 == exported.Mode&0o100:
		exported.Mode = step.Now.Mode
	}
	step.Wanted = exported
}
