package git

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// Remotes is what decides where a push goes. What git did not tell is empty.
type Remotes struct {
	Branch string            // the branch that is checked out
	Refs   []string          // the full names of the branches, local and remote-tracking
	Heads  map[string]string // each remote's default branch

	settings map[string][]string
}

// Config lists the settings in order, each as "KEY\nVALUE" or "KEY". On top go those given as NAME=VALUE.
func (r Repository) Config(ctx context.Context, given []string) (settings []string, err error) {
	var args []string
	for _, setting := range given {
		args = append(args, "-c", setting)
	}
	settings = recall(r, fmt.Sprintf("config %q", args), func() (listed []string, _ func(*basis)) {
		if listed, err = r.Names(ctx, append(args, "config", "-z", "--list")...); err != nil {
			return listed, nil
		}
		return listed, func(*basis) {} // the settings' files are always watched
	})
	return settings, err
}

// Remotes reads the branches and the settings, on top of which go those given as NAME=VALUE.
func (r Repository) Remotes(ctx context.Context, given []string) (Remotes, error) {
	remotes := Remotes{Heads: map[string]string{}, settings: map[string][]string{}}
	var asking errgroup.Group
	asking.Go(func() error {
		settings, err := r.Config(ctx, given)
		for _, setting := range settings {
			key, text, hasValue := strings.Cut(setting, "\n")
			if !hasValue {
				text = "true"
			}
			remotes.settings[key] = append(remotes.settings[key], text)
		}
		return err
	})
	refs, _ := r.Run(ctx, "for-each-ref", "--format=%(HEAD)%(refname) %(symref)", "refs/heads", "refs/remotes") // the line may make the repository first
	for line := range strings.Lines(refs) {
		name, target, _ := strings.Cut(strings.TrimSuffix(line[1:], "\n"), " ")
		remotes.Refs = append(remotes.Refs, name)
		if remote, ok := strings.CutPrefix(strings.TrimSuffix(name, "/HEAD"), "refs/remotes/"); ok && target != "" {
			remotes.Heads[remote] = strings.TrimPrefix(target, "refs/remotes/"+remote+"/")
		} else if line[0] == '*' {
			remotes.Branch = strings.TrimPrefix(name, "refs/heads/")
		}
	}
	return remotes, asking.Wait()
}

// Settings returns every value of a setting. Its key is in lower case, but for a remote's or a branch's name.
func (r Remotes) Settings(key string) []string { return r.settings[key] }

// Setting returns the value that counts.
func (r Remotes) Setting(key string) string {
	if all := r.settings[key]; all != nil {
		return all[len(all)-1]
	}
	return ""
}

// IsOn reads a setting as a switch.
func (r Remotes) IsOn(key string) bool {
	return !slices.Contains([]string{"", "false", "no", "off", "0"}, strings.ToLower(r.Setting(key)))
}

// Names lists the remotes.
func (r Remotes) Names() (names []string) {
	for key := range r.settings {
		if name, ok := strings.CutPrefix(key, "remote."); ok && strings.HasSuffix(name, ".url") {
			names = append(names, strings.TrimSuffix(name, ".url"))
		}
	}
	slices.Sort(names)
	return names
}

// Default is the remote that git takes when no setting names one.
func (r Remotes) Default() string {
	if names := r.Names(); len(names) == 1 {
		return names[0]
	}
	return "origin"
}

// PushURL is the first address to which a push to the remote goes. The remote may be an address itself.
func (r Remotes) PushURL(remote string) string {
	if urls := r.settings["remote."+remote+".pushurl"]; urls != nil {
		url, _ := r.rewrite(urls[0], ".insteadof")
		return url
	}
	if urls := r.settings["remote."+remote+".url"]; urls != nil {
		remote = urls[0]
	}
	url, rewritten := r.rewrite(remote, ".pushinsteadof")
	if !rewritten {
		url, _ = r.rewrite(remote, ".insteadof")
	}
	return url
}

// rewrite applies the url.BASE.insteadOf with the longest prefix.
func (r Remotes) rewrite(url, suffix string) (string, bool) {
	rewritten, longest := url, -1
	for key, prefixes := range r.settings {
		base, ok := strings.CutPrefix(key, "url.")
		for _, prefix := range prefixes {
			if ok && strings.HasSuffix(base, suffix) && strings.HasPrefix(url, prefix) && len(prefix) > longest {
				rewritten, longest = strings.TrimSuffix(base, suffix)+url[len(prefix):], len(prefix)
			}
		}
	}
	return rewritten, longest >= 0
}
