package effect

import (
	"os"
	"path"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/leak"
	"github.com/sayso-guard/sayso/guard/place"
	"github.com/sayso-guard/sayso/guard/value"
	"github.com/sayso-guard/sayso/internal/git"
)

// stageFile reports whether the file could be looked at.
func (r *run) stageFile(s *staging, change git.Change, fromDisk bool, isForced func() bool) (examined bool) {
	file, labels := s.Dir+"/"+change.Name, r.places.Labels().OfRelative(change.Name)
	var content string
	if _, notLink := os.Readlink(file); notLink == nil && r.written[file] == nil { // git stores only where it leads
		return true
	} else if fromDisk {
		content, examined = r.asWritten(file)
	} else {
		staged, err := s.Run(r.ctx, "cat-file", "blob", ":0:"+change.Name)
		content, examined = staged, err == nil
	}
	e := Effect{Kind: "commit"}
	if text := leak.ReadStaged(change.Name, content, labels, r.liveIn(s, content)); text != nil {
		positions := r.withoutTestKeys(text, s.Dir).Secrets()
		if !change.Untracked {
			committed, _ := s.WithoutIndex().Run(r.ctx, "cat-file", "blob", "HEAD:"+change.Name)
			positions = text.Without(positions, committed)
		}
		if len(positions) > 0 && !r.isCommittedElsewhere(s, change, content) {
			e.Facts = &Facts{Secret: text.Where(positions)}
		}
	}
	if e.Facts == nil && fromDisk && r.editsSecretInto(s, change.Name, labels, content) {
		e.Facts = &Facts{Secret: change.Name}
	}
	if leak.IsSecret(labels) && (!examined || value.HasHole(content) || isForced()) {
		e.Traits = []string{traitUnlisted}
	}
	if e.Facts != nil || e.Traits != nil {
		e.Path = r.resolve(value.Of(file), place.Unlinking)
		r.emit(e)
	}
	return examined
}

// liveIn returns the values from the repository's secret files that content holds, and the last commit does not.
func (r *run) liveIn(s *staging, content string) []string {
	if !s.liveKnown {
		s.liveKnown = true
		files, _ := r.places.FindGuarded(r.ctx, r.resolve(value.Of(s.Dir), place.Reading), &leak.Reach{ExcludeFolders: []string{".git"}})
		for _, file := range files {
			if labels := r.places.Labels().OfRelative(file.Relative); leak.IsSecret(labels) {
				kept, _ := r.asWritten(s.Dir + "/" + file.Relative)
				s.live = leak.AppendLive(s.live, kept, labels)
			}
		}
	}
	held := slices.DeleteFunc(slices.Clone(s.live), func(secret string) bool { return !strings.Contains(content, secret) || strings.Contains(s.Dir, secret) })
	if len(held) == 0 || s.isNew {
		return held
	}
	found, _ := s.WithoutIndex().Search(r.ctx, "HEAD", held)
	committed := strings.Join(found, "\n")
	isCommitted := func(secret string) bool { return strings.Contains(committed, secret) }
	s.live = slices.DeleteFunc(s.live, isCommitted)
	return slices.DeleteFunc(held, isCommitted)
}

// isCommittedElsewhere reports whether a file has only been renamed: the last commit has one of the same content, which is gone.
func (r *run) isCommittedElsewhere(s *staging, change git.Change, content string) bool {
	const most = 8
	tried := 0
	return slices.ContainsFunc(s.pending, func(gone git.Change) bool {
		if !gone.Deleted || gone.Name == change.Name || path.Ext(gone.Name) != path.Ext(change.Name) || tried == most {
			return false
		}
		tried++
		committed, err := s.WithoutIndex().Run(r.ctx, "cat-file", "blob", "HEAD:"+gone.Name)
		return err == nil && committed == strings.TrimSuffix(content, "\n")
	})
}

// stageStash is for the changes that an earlier step takes from the latest stash. It reports whether they could be looked at.
func (r *run) stageStash(s *staging, specs leak.Pathspecs) (examined bool) {
	printed, whole := s.Patch(r.ctx, "stash", []string{"--include-untracked"}, maxPatchBytes)
	text := leak.ReadPatch(printed, true, r.places.Labels().OfRelative).Only(func(file string, _ int) bool { return specs.Match(s.Dir + "/" + file) })
	if positions := text.Secrets(); positions != nil {
		r.emit(Effect{Kind: "commit", Path: r.resolve(value.Of(s.Dir), place.Reading), Facts: &Facts{Secret: text.Where(positions)}})
	}
	return whole
}

// editsSecretInto reports whether an earlier step edits the file in place, and spells out a secret that its content lacks.
func (r *run) editsSecretInto(s *staging, name string, labels []string, content string) bool {
	file := s.Dir + "/" + name
	return r.written[file] != nil && !leak.IsSecret(labels) && slices.ContainsFunc(r.Effects, func(e Effect) bool {
		if e.Kind != "write" || !e.Has("edit") || e.Path == nil || e.Path.Resolved != file {
			return false
		}
		text := leak.ReadStaged(name, e.Site.Text, labels, r.liveIn(s, e.Site.Text))
		return text != nil && len(text.Without(text.Secrets(), content)) > 0
	})
}
