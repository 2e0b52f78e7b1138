package git

import (
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/internal/textfile"
)

const maxSettingsBytes = 1 << 20

// LocalSide splits the refspec of a fetch. The ref that it writes is empty if that only tracks a remote's.
func LocalSide(refspec string) (source, local string) {
	source, local, _ = strings.Cut(refspec, ":")
	if strings.HasPrefix(local, "refs/remotes/") {
		local = ""
	}
	return source, local
}

// MayFetchIntoLocalRefs is a quick look at the settings' files, and at those given as NAME=VALUE, which
// spares most fetches a run of git. Dir is the top of a worktree.
func (r Repository) MayFetchIntoLocalRefs(given []string) bool {
	private := r.Dir + "/.git"
	if pointer, err := textfile.Read(private, maxSettingsBytes); err == nil {
		private = from(r.Dir, strings.TrimPrefix(pointer, "gitdir:"))
	}
	shared, _ := textfile.Read(private+"/commondir", maxSettingsBytes)
	for _, file := range []string{from(private, shared) + "/config", r.Home + "/.gitconfig", r.Home + "/.config/git/config"} {
		text, _ := textfile.Read(file, maxSettingsBytes)
		given = append(slices.Clip(given), strings.Split(text, "\n")...)
	}
	return slices.ContainsFunc(given, func(line string) bool {
		key, text, _ := strings.Cut(strings.ToLower(line), "=")
		_, local := LocalSide(text)
		return strings.Contains(key, "fetch") && local != "" || strings.Contains(key, "prunetags") || strings.Contains(key, "[include")
	})
}
