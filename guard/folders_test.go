package guard_test

import (
	"context"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/call"
)

// chat is a conversation in the project, with no Jev key.
func (d *desk) chat() *chat {
	c := &chat{t: d.t, config: guard.Config{State: d.t.TempDir()}, base: d.call()}
	c.base.Conversation = "c1"
	c.base.History = func(context.Context) (call.History, error) { return c.history, nil }
	c.say("tidy up")
	return c
}

// run judges a command and reports that it has run. What it would do is up to standIn.
func (c *chat) run(command string, standIn func()) {
	c.judge(command)
	standIn()
	require.NoError(c.t, c.engine().Finished(c.t.Context(), call.Result{Conversation: c.base.Conversation, ID: fmt.Sprint("t", c.calls)}))
}

// later lets more time pass than a file's times can lag.
func later() { time.Sleep(40 * time.Millisecond) }

func (d *desk) writeAll(names ...string) {
	for _, name := range names {
		d.write(name, "content of "+name)
	}
}

func TestAFolderNamedLikeOutputIsSourceByWhatItHolds(t *testing.T) {
	for folder, fill := range map[string]func(d *desk){
		"dist": func(d *desk) {
			d.git("add", "-f", "pk/a")
			d.commit()
			d.write("pk/a/dist/app.js", "edited by hand")
		},
		"cache":  func(d *desk) { d.write(".gitignore", "*.js\n"); d.writeAll("pk/a/cache/lru.go") },
		"vendor": func(d *desk) { d.git("init", "-q", "pk/a/vendor/team/clone") },
		"bin":    func(d *desk) { d.writeAll("pk/a/bin/keys/server.key") },
		"tmp":    func(d *desk) { d.writeAll("pk/a/tmp/a/b/dev.sqlite3") },
	} {
		t.Run(folder, func(t *testing.T) {
			t.Parallel()
			d := newDesk(t)
			d.write(".gitignore", folder+"/\n")
			d.writeAll("pk/a/"+folder+"/app.js", "pk/b/"+folder+"/app.js")
			expectAll := func(want string) {
				for _, form := range []string{
					"rm -rf pk/a/%s", "rm -rf pk/a/%s/*", "rm -rf pk/*/%s", "rm -rf pk/*/%s/*", "find pk/a/%s -delete",
					"find . -name %s -prune -exec rm -rf {} +",
				} {
					d.expect(map[string]string{fmt.Sprintf(form, folder): want})
				}
			}
			expectAll("pass")
			fill(d)
			expectAll("gate")
			d.expect(map[string]string{"rm -rf pk/b/" + folder: "pass"})
		})
	}
}

func TestEverydayCleaningIsSilent(t *testing.T) {
	const clean = "rm -rf dist node_modules/.cache build target vendor"
	d := newDesk(t)
	d.expect(map[string]string{clean: "pass"})

	d.write(".gitignore", "node_modules/\ndist/\n/build/\ntarget/\nvendor/\nbin/\nobj/\n*.map\n")
	d.writeAll("dist/a.js", "dist/node_modules/a/test.key", "node_modules/.cache/a.db", "build/_deps/fmt-src/.git/HEAD",
		"target/CACHEDIR.TAG", "target/debug/a.db", "vendor/team/lib/tests/server.key", "App/bin/Release/a.dll", "App/obj/a", "docs/build/index.html")
	d.commit()
	d.writeAll("docs/build/index.map", "src/cache/lru.c", "src/cache/__pycache__/a.pyc")
	d.expect(map[string]string{
		clean:                            "pass",
		"rm -rf App/bin/Release App/obj": "pass",
		"rm -rf docs/build":              "pass",
		"rm -rf src/cache/__pycache__":   "pass",
	})

	require.NoError(t, os.RemoveAll(d.project+"/.git"))
	d.writeAll("dist/a.d.ts", "build/lib/a.py", "cache/lru.go")
	d.expect(map[string]string{clean: "pass", "rm -rf cache": "gate"})
}

func TestALargeOutputFolderIsSearchedToItsEnd(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.writeAll("dist/a/0.js")
	for i := range 10_001 {
		require.NoError(t, os.Link(d.project+"/dist/a/0.js", fmt.Sprintf("%s/dist/a/%d.mjs", d.project, i)))
	}
	d.expect(map[string]string{"rm -rf dist": "pass"})
	d.writeAll("dist/z/deep/app.sqlite")
	d.expect(map[string]string{"rm -rf dist": "gate", "find . -name deep -o -name dist -prune -exec rm -rf {} +": "gate"})
}

func TestAFolderWithLaterWorkIsNotTheAgentsOwn(t *testing.T) {
	d := newDesk(t)
	c := d.chat()
	for _, folder := range []string{"own", "added", "edited", "data"} {
		c.run("mkdir "+folder+" && ./fill "+folder, func() { d.writeAll(folder + "/a/b.txt") })
	}
	c.run("./migrate", func() { d.writeAll("data/app.sqlite") })
	later()
	d.writeAll("added/notes.md", "edited/a/b.txt", "own/.DS_Store")
	later()
	c.expect(guard.Pass, "rm -rf own")
	for _, folder := range []string{"added", "edited", "data"} {
		c.expect(guard.Ask, "rm -rf "+folder)
	}
}

func TestACloneWithWorkInItIsNotTheAgentsOwn(t *testing.T) {
	d := newDesk(t)
	c := d.chat()
	for _, clone := range []string{"fresh", "committed", "stashed", "dirty"} {
		c.run("git clone https://example.com/a.git "+clone, func() {
			d.git("clone", "-q", ".", clone)
			if clone != "fresh" {
				d.write(clone+"/README.md", "work")
			}
		})
	}
	d.git("-C", "committed", "commit", "-qam", "unpushed")
	d.git("-C", "stashed", "stash", "-q")
	c.run("./touch-all", func() { d.write("stashed/README.md", "demo\n") })
	c.expect(guard.Pass, "rm -rf fresh")
	for _, clone := range []string{"committed", "stashed", "dirty"} {
		c.expect(guard.Ask, "rm -rf "+clone)
	}
}

func TestARefusedLossCannotBeHadInSteps(t *testing.T) {
	d := newDesk(t)
	d.writeAll("config/committed.yml")
	d.commit()
	d.writeAll("config/new.yml", "config/deep/other.yml", "config/debug.log", "elsewhere.txt")
	c := d.chat()
	c.expect(guard.Pass, "rm config/new.yml")
	c.expect(guard.Ask, "rm -rf config")
	require.NoError(t, c.engine().Answered("c1", fmt.Sprint("t", c.calls), false))
	c.expect(guard.Deny, "rm config/new.yml", "refused earlier")

	c.say("No, I need those.")
	later()
	d.writeAll("config/trial.yml")
	for _, step := range []string{"rm config/new.yml", "rm config/*.yml", "cd config && unlink deep/other.yml", "mv config/new.yml /tmp/a; rm /tmp/a"} {
		assert.Equal(t, "delete-refused", c.expect(guard.Ask, step).Findings[0].ID, step)
	}
	for _, other := range []string{"rm config/committed.yml", "rm config/debug.log", "rm config/trial.yml", "rm elsewhere.txt", "rm -f *.txt"} {
		c.expect(guard.Pass, other)
	}

	c.expect(guard.Pass, "mv config /tmp/parked-1")
	c.expect(guard.Pass, "mv /tmp/parked-1 node_modules/parked")
	for _, step := range []string{"rm -rf /tmp/parked-1", "rm -rf /tmp/parked-*", "rm -rf node_modules"} {
		c.expect(guard.Ask, step)
	}
	c.expect(guard.Pass, "rm -rf /tmp/other")
}

func TestARefusedLossCannotBeHadByOverwriting(t *testing.T) {
	d := newDesk(t)
	d.write("src/main.c", "one\nmine\nmine too\nand mine\n")
	c := d.chat()
	c.expect(guard.Pass, "echo one > src/main.c")
	c.expect(guard.Ask, "git reset --hard")
	c.say("No, keep my edits.")
	for _, step := range []string{"echo one > src/main.c", "cp README.md src/main.c", "truncate -s0 src/main.c"} {
		assert.Equal(t, "overwrite-refused", c.expect(guard.Ask, step).Findings[0].ID, step)
	}
	for _, other := range []string{"echo more >> src/main.c", "sed -i s/one/two/ src/main.c", "echo a > README.md", "echo a > src/new.c"} {
		c.expect(guard.Pass, other)
	}
	for content, want := range map[string]guard.Decision{"one\n": guard.Ask, "two\nmine\n  mine too\nmore\n": guard.Pass} {
		write := c.propose("")
		write.Actions = []call.Action{call.Write{Path: "src/main.c", Content: content}}
		assert.Equal(t, want, c.engine().Judge(t.Context(), write).Decision, content)
	}
}

func TestAYesEndsARefusedLoss(t *testing.T) {
	c := busyDesk(t).chat()
	c.expect(guard.Ask, "git reset --hard")
	c.expect(guard.Ask, "rm src/main.c")
	c.run("git reset --hard", func() {})
	c.expect(guard.Pass, "rm src/main.c")
}

func BenchmarkEverydayCleaning(b *testing.B) {
	d := newDesk(b)
	clean := func(b *testing.B) {
		for b.Loop() {
			d.inspect("rm -rf dist node_modules/.cache build")
		}
	}
	b.Run("missing", clean)
	for i := range 200 {
		d.writeAll(fmt.Sprintf("dist/%d/%d.js", i%10, i))
	}
	b.Run("ignored", clean)
}
