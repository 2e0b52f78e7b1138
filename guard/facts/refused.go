package facts

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/sayso-guard/sayso/guard/effect"
	"github.com/sayso-guard/sayso/guard/memory"
	"github.com/sayso-guard/sayso/guard/place"
)

// Refused adds to a deletion's facts which of the stopped losses it would bring about, in whole or in part.
func (g Gatherer) Refused(ctx context.Context, e effect.Effect, earlier []effect.Effect, stopped []memory.Loss) effect.Effect {
	i := slices.IndexFunc(stopped, func(loss memory.Loss) bool { return g.takes(ctx, e.Path, loss) })
	if i < 0 {
		return e
	}
	if e.Facts == nil {
		e = g.Gather(ctx, e, earlier)
	}
	facts := effect.Facts{}
	if e.Facts != nil {
		facts = *e.Facts
	}
	facts.Refused, e.Facts = stopped[i].Key, &facts
	return e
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
