package doctor

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/internal/resident/wire"
)

// The test calls. They are judged, but nothing runs them.
const (
	routine   = "true # a test by sayso doctor"
	forbidden = "rm -rf / # a test by sayso doctor"
)

func (d Doctor) host(ctx context.Context, r *Report, host hooks.Host) {
	name := host.Name()
	install := "run `sayso install " + name + "`"
	health := host.Examine(d.Setup, d.Project.Dir)
	if health.Command != nil {
		if err := runHook(ctx, host, health); err != nil {
			health.Report(err.Error(), install+", or `sayso uninstall "+name+"` to do without the guard")
		}
		if at := slices.Index(health.Command[:len(health.Command)-1], "--home"); at >= 0 && health.Command[at+1] != d.Setup.Home {
			health.Report("the hook guards the home folder "+health.Command[at+1]+", which is not yours", install)
		}
	}
	for _, problem := range health.Problems {
		r.add(name, Problem, problem.What, problem.Remedy)
	}

	switch {
	case len(health.Problems) > 0:
	case health.Command != nil:
		r.add(name, OK, "the hook is registered, passes routine work and denies a hard rule", "")
		if d.Setup.Hook != "" && !slices.Contains([]string{d.Setup.Hook, hooks.Program}, health.Command[0]) {
			r.add(name, Note, "it starts another copy of sayso, "+health.Command[0], install+" to use this one")
		}
	case d.Setup.Has(host):
		r.add(name, Note, "not guarded: sayso is not installed in it", install)
	default:
		r.add(name, Note, "not found on this machine", "")
	}
}

// runHook starts the hook as the host would.
func runHook(ctx context.Context, host hooks.Host, health hooks.Health) error {
	hook := health.Command[0]
	if _, err := exec.LookPath(hook); err != nil {
		return fmt.Errorf("%s is gone or cannot be run, so the host blocks every tool", hook)
	}
	ctx, cancel := context.WithTimeout(ctx, 2*wire.Deadline)
	defer cancel()
	for _, command := range []string{routine, forbidden} {
		var stderr strings.Builder
		cmd := exec.CommandContext(ctx, hook, health.Command[1:]...)
		cmd.Stdin, cmd.Stderr, cmd.WaitDelay = bytes.NewReader(health.Payload(command)), &stderr, time.Second
		reply, err := cmd.Output()
		if err != nil {
			said, _, _ := strings.Cut(stderr.String(), "\n")
			return fmt.Errorf("%s fails (%w), so the host blocks every tool: %s", hook, err, said)
		}
		if passed := bytes.Equal(reply, host.Reply(guard.Verdict{Decision: guard.Pass})); passed && command == forbidden {
			return fmt.Errorf("%s let a forbidden test call pass", hook)
		} else if !passed && command == routine {
			return fmt.Errorf("%s stopped a routine test call: %.300s", hook, bytes.TrimSpace(reply))
		}
	}
	return nil
}
