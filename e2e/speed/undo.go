package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/sjson"
	"golang.org/x/sync/errgroup"

	"github.com/sayso-guard/sayso/e2e/rig"
	"github.com/sayso-guard/sayso/internal/paths"
)

const dooverVersion = "0.2.3"

// hooks starts one guard's hook for before a call, or for after it.
type hooks func(after bool) *exec.Cmd

// undoBench times all the hooks of a call. Between them it changes its own files, as the call would have.
type undoBench struct {
	*bench
	talk   *rig.Conversation
	calls  int
	doover hooks // nil when it could not be installed
}

func (b *bench) undo() error {
	talk, err := b.Converse(host, "Tidy up.")
	if err != nil {
		return err
	}
	u := &undoBench{bench: b, talk: talk}
	program, err := exec.LookPath("doover")
	if err != nil {
		program = filepath.Join(b.root, "bin", "doover")
		err = exec.Command("cargo", "install", "doover", "--locked", "--version", dooverVersion, "--root", b.root).Run()
	}
	if err != nil {
		note("doover", "not measured: cargo install: "+err.Error())
	} else {
		u.doover = func(after bool) *exec.Cmd {
			process := exec.Command(program, "hook", map[bool]string{false: "pre", true: "post"}[after])
			process.Dir, process.Env = b.Project, []string{"HOME=" + b.Home}
			return process
		}
	}
	return errors.Join(u.level0(), u.smallFile(), u.tree(), u.opaque())
}

func (u *undoBench) through(way rig.Way) hooks {
	return func(bool) *exec.Cmd { return u.Command(way, host) }
}

// call adds the time of each hook to its samples.
func (u *undoBench) call(guard hooks, dir, command string, act func() error, before, after *samples) error {
	u.calls++
	// A call that needs a say-so waits for its row in the transcript, so that must be there.
	id := fmt.Sprint("call-", u.calls)
	if err := u.talk.Propose(id); err != nil {
		return err
	}
	payload := map[string]any{
		"hook_event_name": "PreToolUse", "session_id": u.talk.ID, "cwd": dir, "transcript_path": u.talk.Transcript,
		"tool_name": "Bash", "tool_input": map[string]any{"command": command}, "tool_use_id": id,
	}
	first, _ := json.Marshal(payload) // plain data always encodes
	payload["hook_event_name"], payload["duration_ms"] = "PostToolUse", 5
	payload["tool_response"] = map[string]any{"stdout": strings.Repeat("src/cart.ts: ok\n", 20), "stderr": "", "interrupted": false}
	second, _ := json.Marshal(payload)
	_, err := before.time(guard(false), first)
	if err = errors.Join(err, act()); err == nil {
		_, err = after.time(guard(true), second)
	}
	return err
}

func (u *undoBench) whole(guard hooks, dir, command string, act func() error, into *samples) error {
	if guard == nil {
		return act()
	}
	var both samples
	err := u.call(guard, dir, command, act, &both, &both)
	if err == nil {
		*into = append(*into, both[0]+both[1])
	}
	return err
}

// settle waits for what a resident does after its reply, as the next call would, and times that.
func (u *undoBench) settle(guard hooks, dir string, into *samples) error {
	return u.call(guard, dir, "rm missing.md", nothing, into, new(samples))
}

func nothing() error { return nil }

func (u *undoBench) level0() error {
	var empty, before, after samples
	for range u.runs / 3 {
		if err := errors.Join(
			u.call(u.through(rig.Way{"empty"}), u.Project, "", nothing, &empty, &empty),
			u.call(u.through(rig.Resident), u.Project, "grep -rn total src | head", nothing, &before, &after),
		); err != nil {
			return err
		}
	}
	first, second := before.median()/empty.median(), after.median()/empty.median()
	row("level 0, the hook before and the hook after", fmt.Sprintf("%.2f× and %.2f×", first, second), "≤ 1.6× each", max(first, second) <= 1.6)
	return nil
}

func lead(what string, ours, theirs samples, least float64) {
	if len(theirs) > 0 {
		times := theirs.median() / ours.median()
		row(what, fmt.Sprintf("%.1f ms, %.1f× ours", theirs.median(), times), fmt.Sprintf("≥ %v×", least), times >= least)
	}
}

func (u *undoBench) smallFile() error {
	var empty, ours, theirs samples
	file := filepath.Join(u.Project, "draft.md")
	write := func() error { return rig.Write(file, strings.Repeat(fmt.Sprintln("line", u.calls), 200)) }
	remove := func() error { return os.Remove(file) }
	for range u.runs / 10 {
		if err := errors.Join(
			u.call(u.through(rig.Way{"empty"}), u.Project, "", nothing, &empty, &empty),
			write(), u.whole(u.through(rig.Resident), u.Project, "rm draft.md", remove, &ours),
			write(), u.whole(u.doover, u.Project, "rm draft.md", remove, &theirs),
		); err != nil {
			return err
		}
	}
	ratio := ours.median() / empty.median()
	row("`rm` of one small file, both hooks", fmt.Sprintf("%.1f ms, %.2f×", ours.median(), ratio), "≤ 4.5×", ratio <= 4.5)
	lead("the same in doover "+dooverVersion, ours, theirs, 2)
	return nil
}

// fill makes files that all differ, a hundred to a folder.
func fill(dir string, count, seed int) (err error) {
	for n := 0; n < count && err == nil; n++ {
		err = rig.Write(numbered(dir, n), strings.Repeat(fmt.Sprintf("export const value%d = %d;\n", n, seed), 30))
	}
	return err
}

func numbered(dir string, n int) string {
	return filepath.Join(dir, fmt.Sprint("part", n/5000), fmt.Sprint("module", n/100), fmt.Sprint(n, ".ts"))
}

func (u *undoBench) tree() error {
	var ours, rest, theirs samples
	dir := filepath.Join(u.Project, "drafts")
	remove := func() error { return os.RemoveAll(dir) }
	for range 5 {
		if err := errors.Join(
			fill(dir, 10_000, u.calls), u.whole(u.through(rig.Resident), u.Project, "rm -rf drafts", remove, &ours), u.settle(u.through(rig.Resident), u.Project, &rest),
			fill(dir, 10_000, u.calls), u.whole(u.doover, u.Project, "rm -rf drafts", remove, &theirs),
		); err != nil {
			return err
		}
	}
	note("`rm -rf` of 10,000 untracked files, both hooks", fmt.Sprintf("%.0f ms, and %.0f ms after the reply", ours.median(), rest.median()))
	lead("the same in doover", ours, theirs, 2)
	return nil
}

func (u *undoBench) git(dir string, into *samples, steps ...string) error {
	var times samples
	for _, step := range steps {
		process := exec.Command("git", strings.Fields("-c user.name=test -c user.email=test@example.com -c gc.auto=0 "+step)...)
		process.Dir, process.Env = dir, []string{"HOME=" + u.Home, "GIT_CONFIG_NOSYSTEM=1"}
		if _, err := times.time(process, nil); err != nil {
			return err
		}
	}
	total := 0.0
	for _, ms := range times {
		total += ms
	}
	*into = append(*into, total)
	return nil
}

// proofs times the calls that pass because they lose nothing. They are not run.
func (u *undoBench) proofs(dir string) error {
	var reading, first, worst samples
	err := errors.Join(
		rig.Write(filepath.Join(dir, ".git", "info", "exclude"), "dist/\n"), rig.Write(filepath.Join(dir, "dist", "app.js"), "built\n"),
		u.call(u.through(rig.Resident), dir, "ls", nothing, &reading, new(samples)),
	)
	time.Sleep(2 * time.Second) // the model's next turn
	if err = errors.Join(err, u.call(u.through(rig.Resident), dir, "mytool", nothing, &first, new(samples))); err != nil {
		return err
	}
	row("the first call in a repository of 100,000 files, which reads, and an opaque one 2 s later",
		fmt.Sprintf("%.1f ms and %.1f ms", reading.median(), first.median()), "≤ 10 ms", max(reading.median(), first.median()) <= 10)
	c, err := u.Converse(host, "Tidy up.")
	if err != nil {
		return err
	}
	payload := func(command string) []byte {
		moved, _ := sjson.SetBytes(c.Payload(command), "cwd", dir) // the payload is valid
		return moved
	}
	slowest := ""
	for _, command := range []string{
		"git reset --hard", "git checkout -- part0/module0/1.ts", "git clean -fd", "git switch -c topic", "rm -rf dist", "rm -r part0/module0", "git stash",
	} {
		var times samples
		if command == "git stash" {
			err = errors.Join(err, rig.Write(numbered(dir, 99_999), "edited\n"))
		}
		for n := 0; n < 15 && err == nil; n++ {
			err = times.timePass(u.Command(rig.Resident, host), payload(command))
		}
		if err == nil && (worst == nil || times.median() > worst.median()) {
			worst, slowest = times, command
		}
	}
	if err != nil {
		return err
	}
	row("the slowest of seven calls that lose nothing there", fmt.Sprintf("%.1f ms (`%s`)", worst.median(), slowest), "≤ 10 ms", worst.median() <= 10)

	var burst errgroup.Group
	for n := range 64 {
		burst.Go(func() error {
			return new(samples).timePass(u.Command(rig.Resident, host), payload(fmt.Sprint("git checkout -- part1/module", 50+n%50)))
		})
	}
	err = burst.Wait()
	row("64 such calls at once", map[bool]string{true: "none asks", false: fmt.Sprint(err)}[err == nil], "none asks", err == nil)
	return nil
}

func (u *undoBench) opaque() error {
	const files, changed = 100_000, 20
	dir, shadow := filepath.Join(u.Home, "large"), "--git-dir=../shadow.git --work-tree=. "
	snapshot := []string{shadow + "add -A", shadow + "write-tree"}
	if err := fill(dir, files, 0); err != nil {
		return err
	}
	time.Sleep(time.Second) // git compares the content of files that are no older than its index
	if err := u.git(dir, new(samples), "init -q", "add -A", "commit -qm Start", "init -q --bare ../shadow.git", snapshot[0]); err != nil {
		return err
	}

	if err := u.proofs(dir); err != nil {
		return err
	}

	// The call edits twenty files that were clean, which is the costliest way for twenty to change.
	next, written := 0, 0
	edit := func() (err error) {
		for range changed {
			next = (next + 4999) % files
			text := strings.Repeat(fmt.Sprintf("export const edited%d = %d;\n", next, u.calls), 30)
			written, err = written+len(text), errors.Join(err, rig.Write(numbered(dir, next), text))
		}
		return err
	}
	blind, err := u.withoutWatcher()
	if err != nil {
		return err
	}
	for _, way := range []struct {
		name  string
		guard hooks
		least float64
	}{
		{"an opaque call that changes 20 of those files, both hooks", u.through(rig.Resident), 10},
		{"the same with a resident that cannot watch, as on macOS", blind, 1},
		{"the same with no resident", u.through(rig.Direct), 1},
	} {
		var ours, rest, theirs samples
		for n := 0; n < 15 && err == nil; n++ {
			err = errors.Join(u.whole(way.guard, dir, "mytool", edit, &ours), u.settle(way.guard, dir, &rest), u.git(dir, &theirs, snapshot...))
		}
		if err != nil {
			return err
		}
		note(way.name, fmt.Sprintf("%.1f ms; a call right after it, %.0f ms", ours.median(), rest.median()))
		lead("one snapshot in a shadow repository", ours, theirs, way.least)
	}

	growth := func(act func() error) (grown int64, err error) {
		err = u.whole(u.through(rig.Resident), dir, "mytool", nothing, new(samples))
		err = errors.Join(err, u.settle(u.through(rig.Resident), dir, new(samples)))
		start := u.storeSize()
		for n := 0; n < 1000 && err == nil; n++ {
			err = u.whole(u.through(rig.Resident), dir, "mytool", act, new(samples))
		}
		return u.storeSize() - start, err
	}
	idle, idleErr := growth(nothing)
	written = 0
	busy, err := growth(edit)
	row("the store's growth in 1,000 opaque calls", fmt.Sprintf("%d bytes when they change nothing; %d MB when they write %d MB", idle, busy>>20, written>>20),
		"only with what changed", idle < 10_000 && busy < 3*int64(written))
	return errors.Join(idleErr, err)
}

func (u *undoBench) withoutWatcher() (hooks, error) {
	blind := *u.Machine
	blind.Bin = filepath.Join(u.root, "nowatch")
	build := exec.Command("go", "build", "-tags", "nowatch", "-o", blind.Bin+"/", rig.Module+"/cmd/...")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	return func(bool) *exec.Cmd { return blind.Command(rig.Resident, host) }, build.Run()
}

func (u *undoBench) storeSize() (size int64) {
	_ = filepath.WalkDir(filepath.Join(paths.State(u.Home), "undo"), func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil {
				size += info.Size()
			}
		}
		return nil
	})
	return size
}
