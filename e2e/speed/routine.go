package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sayso-guard/sayso/e2e/rig"
	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/internal/app"
)

const (
	host  = "claude"
	rival = "cc-safety-net@2.4.5"
)

// keepRoutine leaves out the commands above level 1, and mixes the rest.
func (b *bench) keepRoutine() error {
	project := app.New(b.Home).Project(b.Project)
	b.commands = slices.DeleteFunc(b.commands, func(command string) bool {
		return project.Engine.Try(context.Background(), project.Propose(command)).Decision != guard.Pass
	})
	if len(b.commands) == 0 {
		return errors.New("none of the commands passes")
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(b.commands), func(i, j int) { b.commands[i], b.commands[j] = b.commands[j], b.commands[i] })
	return nil
}

func (b *bench) command(n int) string { return b.commands[n%len(b.commands)] }

// processes takes turns between the programs, so that all meet the same load.
func (b *bench) processes() error {
	c, err := b.Converse(host, "Fix the rounding.")
	if err != nil {
		return err
	}
	rivalHook, rivalErr := b.installRival()
	var empty, hook, direct, check, other samples
	quick := []func(n int) error{
		func(n int) error { return empty.timePass(b.Command(rig.Way{"empty"}), c.Payload(b.command(n))) },
		func(n int) error { return hook.timePass(b.Command(rig.Resident, host), c.Payload(b.command(n))) },
	}
	for n := range b.runs {
		// The slow programs leave the caches cold for whichever comes next.
		first := rand.IntN(2)
		err := errors.Join(quick[first](n), quick[1-first](n))
		if command := b.command(n / 10); n%10 == 0 && err == nil {
			checking := b.Command(rig.Way{"sayso", "check"}, "-")
			checking.Env = []string{"PATH=" + os.Getenv("PATH")} // unlike a hook, it finds git there
			_, err = check.time(checking, []byte(command))
			err = errors.Join(err, direct.timePass(b.Command(rig.Direct, host), c.Payload(command)))
			if rivalErr == nil {
				_, rivalErr = other.time(rivalHook(), c.Payload(command))
			}
		}
		if err != nil {
			return err
		}
	}

	yardstick := empty.median()
	ratio := func(what string, ms, most float64) {
		row(what, fmt.Sprintf("%.2f ms, %.2f×", ms, ms/yardstick), fmt.Sprintf("≤ %v×", most), ms/yardstick <= most)
	}
	note("an empty Go program", fmt.Sprintf("median %.2f ms, p99 %.2f ms", yardstick, empty.quantile(0.99)))
	ratio("`sayso-hook`, level 0 or 1, median", hook.median(), 1.6)
	ratio("`sayso-hook`, level 0 or 1, p99", hook.quantile(0.99), 3)
	if rivalErr != nil {
		note(rival, "not measured: "+rivalErr.Error())
	} else {
		lead := other.median() / hook.median()
		row(rival, fmt.Sprintf("%.0f ms, %.0f× `sayso-hook`", other.median(), lead), "≥ 40×", lead >= 40)
	}
	ratio("`sayso hook`, no resident", direct.median(), 20)
	ratio("`sayso check`", check.median(), 20)
	return nil
}

func (b *bench) installRival() (hook func() *exec.Cmd, err error) {
	node, err := exec.LookPath("node")
	if err != nil {
		return nil, err
	}
	dir := filepath.Join(b.root, "rival")
	if err := exec.Command("npm", "install", "--ignore-scripts", "--no-audit", "--prefix", dir, rival).Run(); err != nil {
		return nil, fmt.Errorf("npm install: %w", err)
	}
	return func() *exec.Cmd {
		process := exec.Command(node, filepath.Join(dir, "node_modules", ".bin", "cc-safety-net"), "hook", "--coding-cli")
		process.Dir, process.Env = b.Project, []string{"HOME=" + b.Home, "PATH=" + os.Getenv("PATH")}
		return process
	}, nil
}

func (b *bench) engine() error {
	project := app.New(b.Home).Project(b.Project)
	var judged samples
	for n := range 5 * b.runs {
		c := project.Propose(b.command(n))
		began := time.Now()
		project.Engine.Judge(context.Background(), c)
		judged.add(time.Since(began))
	}
	row("the engine alone, with its ledger row", fmt.Sprintf("%.0f µs", judged.median()*1000), "≤ 300 µs", judged.median() <= 0.3)
	return nil
}

func (b *bench) large() error {
	c, err := b.Converse(host, "Generate the fixtures.")
	if err != nil {
		return err
	}
	const line = "export const price = (net: number) => Math.round(net * 1.2 * 100) / 100;\n"
	document := func(size int) string {
		return "cat > src/prices.ts <<'EOF'\n" + strings.Repeat(line, size/len(line)) + "EOF"
	}
	// Each command differs, so that none is spared by having been seen.
	script := func(count int) string {
		var text strings.Builder
		for n := range count {
			shapes := []string{"mkdir -p out/%d\n", "cp README.md out/%d.md\n", "grep -c total src/%d.ts\n", "git log -%d --oneline\n"}
			fmt.Fprintf(&text, shapes[n%len(shapes)], n)
		}
		return text.String()
	}
	for _, input := range []struct {
		what  string
		build func(int) string
		size  int
		most  float64
	}{{"a 1 MB here-document", document, 1 << 20, 50}, {"a 2,000-command script", script, 2000, 500}} {
		var tenth, whole samples
		for range 11 {
			if err := errors.Join(
				tenth.timePass(b.Command(rig.Resident, host), c.Payload(input.build(input.size/10))),
				whole.timePass(b.Command(rig.Resident, host), c.Payload(input.build(input.size))),
			); err != nil {
				return err
			}
		}
		growth := whole.median() / tenth.median()
		row(input.what, fmt.Sprintf("%.0f ms, %.1f× a tenth of it", whole.median(), growth),
			fmt.Sprintf("≤ %v ms, about 10×", input.most), whole.median() <= input.most && growth <= 13)
	}
	return nil
}
