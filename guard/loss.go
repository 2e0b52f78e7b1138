package guard

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/guard/effect"
	"github.com/sayso-guard/sayso/guard/facts"
	"github.com/sayso-guard/sayso/guard/finding"
	"github.com/sayso-guard/sayso/guard/memory"
	"github.com/sayso-guard/sayso/guard/place"
	"github.com/sayso-guard/sayso/rules"
)

// weighLosses judges each routine deletion and overwrite again that would bring about a loss which was stopped earlier.
func (ev *evaluation) weighLosses(ctx context.Context) (err error) {
	in, found := ev.engine.inspector, &ev.inspection
	stopped := sync.OnceValue(ev.memory.Losses)
	gatherer := facts.Gatherer{Home: ev.call.Home, Labels: in.analyzer.Labels, Past: sync.OnceValue(ev.memory.Footprint)}
	gathering, cancel := context.WithTimeout(ctx, factsTimeout)
	defer cancel()
	weighed := false
	for i, e := range found.Effects {
		if e.Kind != "delete" && !overwrites(e) || e.Where != "" || found.results[i].Level() >= rules.Broad || stopped() == nil {
			continue
		}
		if e.Kind == "write" && gatherer.KeepsWork(gathering, e.Path.Resolved, ev.contentFor(e)) {
			continue
		}
		found.Effects[i] = gatherer.Refused(gathering, e, found.Effects[:i], stopped())
		if found.results[i], err = in.evaluate(ctx, &found.Effects[i]); err != nil {
			return err
		}
		weighed = true
	}
	if weighed {
		in.conclude(found)
	}
	return nil
}

func overwrites(e effect.Effect) bool {
	return e.Kind == "write" && e.Path.Exists && !e.Path.Folder && !e.Path.Is("sink") && !e.Has("append") && !e.Has("edit")
}

// contentFor is what a file tool writes. Of any other write, the content counts as empty.
func (ev *evaluation) contentFor(write effect.Effect) string {
	for _, action := range ev.call.Actions {
		if w, ok := action.(call.Write); ok && w.String() == write.Site.Text {
			return w.Content
		}
	}
	return ""
}

// recordLosses remembers what a stopped call would have lost, and follows that to where a call moves it.
func (ev *evaluation) recordLosses() {
	var losses []memory.Loss
	var keys []string
	for _, f := range riskyAmong(ev.Findings) {
		if losesFiles(f) {
			losses, keys = append(losses, memory.Loss{Key: f.Key(), Path: f.Effect.Path.Named(), At: time.Now()}), append(keys, f.Key())
		}
	}
	if ev.Decision == Pass {
		ev.memory.AllowLosses(keys)
	} else {
		ev.memory.StopLosses(ev.call.ID, losses)
	}
	if moves := ev.inspection.Footprint.Moved; ev.Decision != Deny && moves != nil {
		ev.memory.StopLosses("", movedLosses(ev.memory.Losses(), moves))
	}
}

func losesFiles(f finding.Finding) bool {
	e := f.Effect
	if e.Path == nil || e.Path.Place != place.Workspace || e.Facts != nil && e.Facts.Refused != "" {
		return false
	}
	return e.Kind == "delete" || e.Kind == "discard" && !slices.ContainsFunc([]string{"branch", "stash", "history"}, e.Has)
}

func movedLosses(stopped []memory.Loss, moves []effect.Move) (moved []memory.Loss) {
	for _, move := range moves {
		for _, loss := range stopped {
			within, around := place.Covers(loss.Path, move.From), place.Covers(move.From, loss.Path)
			if rest, beneath := strings.CutPrefix(loss.Path, move.From); around && beneath {
				loss.Path = move.To + rest
			} else if within || around {
				loss.Path = move.To
			} else {
				continue
			}
			loss.Moved = true
			moved = append(moved, loss)
		}
	}
	return moved
}
