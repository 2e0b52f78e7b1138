package git

import (
	"context"
	"strings"
	"sync"
)

// Remotes is what decides where a push goes. What git did not tell is empty.
type Remotes struct {
	Branch     string // the branch that is checked out
	PushRemote string // the remote to which a bare push sends it
	PushRef    string // and the remote-tracking branch that would follow

	URLs  map[string]string // each remote's address for pushing
	Heads map[string]string // each remote's default branch
}

// Remotes runs its two git commands concurrently, to save time.
func (r Repository) Remotes(ctx context.Context) Remotes {
	remotes := Remotes{URLs: map[string]string{}, Heads: map[string]string{}}
	var running sync.WaitGroup
	running.Go(func() {
		listed, _ := r.Run(ctx, "remote", "-v")
		for line := range strings.Lines(listed) {
			if fields := strings.Fields(line); len(fields) >= 3 && fields[len(fields)-1] == "(push)" {
				remotes.URLs[fields[0]] = fields[1]
			}
		}
	})
	refs, _ := r.Run(ctx, "for-each-ref", "--format=%(HEAD):%(refname):%(symref):%(push:remotename):%(push)", "refs/heads", "refs/remotes/*/HEAD")
	for line := range strings.SplitSeq(refs, "\n") {
		fields := strings.Split(line, ":") // no ref's name holds a colon
		if len(fields) != 5 {
			continue
		}
		if remote, ok := strings.CutPrefix(strings.TrimSuffix(fields[1], "/HEAD"), "refs/remotes/"); ok {
			remotes.Heads[remote] = strings.TrimPrefix(fields[2], "refs/remotes/"+remote+"/")
		} else if fields[0] == "*" {
			remotes.Branch, remotes.PushRemote, remotes.PushRef = strings.TrimPrefix(fields[1], "refs/heads/"), fields[3], fields[4]
		}
	}
	running.Wait()
	return remotes
}
