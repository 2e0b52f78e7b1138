package guard

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/guard/effect"
	"github.com/sayso-guard/sayso/guard/mask"
	"github.com/sayso-guard/sayso/guard/place"
	"github.com/sayso-guard/sayso/guard/shell"
	"github.com/sayso-guard/sayso/guard/undo"
	"github.com/sayso-guard/sayso/guard/value"
	"github.com/sayso-guard/sayso/rules"
)

// Undo returns the undo store, and whether calls are kept in it.
func (e *Engine) Undo() (undo.Store, bool) {
	store := e.config.Undo
	store.Origin = e.inspector.originOf
	return store, store.Dir != "" && !e.config.UndoOff
}

// IsSecret reports whether a file's content must not be shown.
func (e *Engine) IsSecret(path string) bool {
	places := place.NewResolver(e.inspector.analyzer.Labels, place.ThisSystem, place.Folders{Home: e.config.Undo.Home})
	file := places.Resolve("", value.Of(path), place.Reading)
	return file.Is("secret") || file.Is("credential")
}

// keep saves what the call could destroy. It comes before the say-so, since
// a file that cannot be kept needs one, and a prompt says what can be undone.
func (ev *evaluation) keep(ctx context.Context) error {
	store, on := ev.engine.Undo()
	if !on || ev.dryRun {
		return nil
	} else if ev.Level == rules.Read {
		store.Prepare(ev.call.Project, ev.inspection.places.WorkspaceRoot)
		return nil
	}
	c, s := ev.call, stakesOf(ev.inspection)
	var kept undo.Kept
	if len(s.targets)+len(s.folders) > 0 {
		ev.isKept = true
		kept = store.Keep(ctx, undo.Request{
			Call: undo.Call{
				ID: ev.ID, Host: c.Host, Conversation: c.Conversation, Turn: c.Turn, Text: mask.Line(c.Text(), maxCause),
				Workspace: undo.Name(cmp.Or(s.places.WorkspaceRoot(), c.Project)), Dir: undo.Name(c.Dir),
			},
			CallID: c.ID, Targets: s.targets, Folders: s.folders,
			Background: c.Background || detaches(c), NeedsSayso: ev.Level >= rules.Broad,
		})
		ev.hasGaps = hasGaps(kept)
	}
	if err := ev.weighGaps(ctx, s, kept); err != nil {
		return err
	}
	ev.Kept, ev.Undoable = describeKept(kept), s.promise(kept)
	return nil
}

func detaches(c call.Call) bool {
	for _, action := range c.Actions {
		if line, ok := action.(call.Shell); ok && shell.Detaches(line.Command) {
			return true
		}
	}
	return false
}

// weighGaps judges each effect again whose target is not wholly kept.
func (ev *evaluation) weighGaps(ctx context.Context, s *stakes, kept undo.Kept) (err error) {
	weighed := false
	for i, at := range s.targetOf {
		gap := kept.Targets[at]
		if gap.Why == "" {
			continue
		}
		e := &s.Effects[i]
		facts := *cmp.Or(e.Facts, &effect.Facts{})
		facts.NotKept, facts.Loss = true, strings.TrimPrefix(facts.Loss+", "+gap.String(), ", ")
		e.Facts, weighed = &facts, true
		if s.results[i], err = ev.engine.inspector.evaluate(ctx, e); err != nil {
			return err
		}
	}
	if weighed {
		ev.engine.inspector.conclude(&ev.inspection)
		ev.Level, ev.Findings = ev.inspection.Level, ev.inspection.Findings
	}
	return nil
}

// promise says in a sentence how much of what needs the say-so can be undone.
func (s *stakes) promise(kept undo.Kept) string {
	can, cannot, but := 0, 0, "generated files"
	for i, e := range s.Effects {
		target, isNamed := s.targetOf[i]
		folder, isInFolder := s.folderOf[i]
		switch {
		case s.results[i].Level() < rules.Broad:
			continue
		case !kept.Recorded || e.Has("elevated") || isNamed && kept.Targets[target].Why != "" || !isNamed && !isInFolder:
			cannot++
			continue
		case isNamed:
		case kept.Folders[folder].Path == s.folders[folder]:
			cannot++
			continue
		case kept.Folders[folder].Why != "":
			but = "generated files, " + kept.Folders[folder].String() + " and any like it"
		case len(kept.Nested) > 0 && (e.Kind != "discard" || e.Has("untracked")):
			but = "generated files, and the commits of " + kept.Nested[0] + " or any other repository that it removes"
		}
		can++
	}
	switch {
	case can+cannot == 0:
		return ""
	case cannot == 0:
		return mask.Line("`sayso undo` can take this back, except for "+but+".", maxCause)
	case can == 0:
		return "sayso cannot undo this."
	default:
		return "sayso can undo some of the changes to files here, but cannot undo the rest."
	}
}

func describeKept(kept undo.Kept) string {
	var parts []string
	if kept.Files > 0 {
		parts = append(parts, fmt.Sprintf("%s (%s)", undo.Count(kept.Files, "file"), undo.Size(kept.Bytes)))
	}
	if len(kept.Folders) > 0 && kept.Recorded {
		parts = append(parts, "the uncommitted work")
	}
	text := strings.Join(parts, " and ")
	for _, gaps := range [][]undo.Gap{kept.Targets, kept.Folders} {
		for _, gap := range gaps {
			if gap.Why != "" {
				return strings.TrimPrefix(text+"; ", "; ") + "not " + gap.String()
			}
		}
	}
	return text
}
