package facts

import (
	"context"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/sayso-guard/sayso/guard/effect"
	"github.com/sayso-guard/sayso/guard/memory"
	"github.com/sayso-guard/sayso/guard/place"
	"github.com/sayso-guard/sayso/internal/git"
	"github.com/sayso-guard/sayso/internal/textfile"
)

// Refused adds to the facts of a deletion or an overwrite which of the stopped losses it would bring about, in whole or in part.
func (g Gatherer) Refused(ctx context.Context, e effect.Effect, earlier []effect.Effect, stopped []memory.Loss) effect.Effect {
	i := slices.IndexFunc(stopped, func(loss memory.Loss) bool { return g.takes(ctx, e.Path, loss) })
	if i < 0 {
		return e
	}
	if deletion := e; e.Facts == nil {
		deletion.Kind = "delete" // an overwrite loses the same
		e.Facts = g.Gather(ctx, deletion, earlier).Facts
	}
	facts := effect.Facts{}
	if e.Facts != nil {
		facts = *e.Facts
	}
	facts.Refused, e.Facts = stopped[i].Key, &facts
	return e
}

// maxComparedBytes bounds a file whose lines are compared with its new content.
const maxComparedBytes = 1 << 20

// KeepsWork reports whether a file's new content has most of the lines that the last commit lacks, as after an edit.
func (g Gatherer) KeepsWork(ctx context.Context, file, content string) bool {
	if content == "" {
		return false
	}
	present, _ := textfile.Read(file, maxComparedBytes)
	committed, _ := git.Repository{Dir: path.Dir(file), Home: g.Home}.Run(ctx, "cat-file", "blob", "HEAD:./"+path.Base(file))
	old, next := linesOf(committed), linesOf(content)
	work, kept := 0, 0
	for line := range linesOf(present) {
		if old[line] {
			continue
		}
		if work++; next[line] {
			kept++
		}
	}
	return 2*kept > work
}

func linesOf(text string) map[string]bool {
	lines := map[string]bool{}
	for line := range strings.Lines(text) {
		lines[strings.TrimSpace(line)] = true
	}
	delete(lines, "")
	return lines
}

func (g Gatherer) takes(ctx context.Context, target *place.Path, loss memory.Loss) bool {
	named := target.Named()
	whole := place.Covers(named, loss.Path)
	switch {
	case target.Partial || !whole && !overlap(target.Extent(), loss.Path) && !place.Covers(loss.Path, named):
		return false
	case whole && loss.Moved && !exists(loss.Path): // it may be there by the time the deletion runs
		return true
	case !whole && target.IsOutput():
		return false
	}
	// What was written after the loss was stopped is not what the human wanted to keep.
	atStake := func(file string) bool {
		return place.Covers(named, file) && place.Covers(loss.Path, file) && isOlder(file, loss.At)
	}
	top := target.Extent()
	if whole && exists(loss.Path) {
		top = loss.Path
	}
	found := atStake(top)
	complete := g.Labels.Walk(ctx, []string{top}, func(f place.Found) bool {
		found = found || atStake(f.Name) && !g.Labels.IsGenerated(f.DirEntry.Name())
		mayLeadThere := target.Deep || strings.Count(f.Name, "/") < strings.Count(named, "/")
		return !found && (mayLeadThere || place.Covers(named, f.Name))
	})
	return found || !complete
}

func isOlder(file string, than time.Time) bool {
	info, err := os.Lstat(file)
	return err == nil && !info.IsDir() && !info.ModTime().After(than)
}
