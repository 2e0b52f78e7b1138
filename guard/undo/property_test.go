//go:build unix

package undo_test

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/guard/undo"
	"github.com/sayso-guard/sayso/internal/git"
)

var seeds = flag.Int("seeds", 6, "how many random histories to take back")

// In these, FILE, FOLDER, BRANCH and TEXT are drawn afresh each time. Many fail, as an agent's do.
var operations = []string{
	"echo TEXT > FILE", "echo TEXT > FILE", "echo TEXT >> FILE", "mkdir -p FOLDER && echo TEXT > FILE", ": > FILE",
	"rm FILE", "rm -r FOLDER", "rm -f FOLDER/*", "mv FILE FILE", "mv FOLDER FOLDER", "mv FILE FOLDER", "cp FILE FILE", "cp -r FOLDER FOLDER",
	"chmod +x FILE", "ln -sfn FILE FILE", "sed -i.old s/^/TEXT/ FILE", "rm -r FOLDER; echo TEXT > FOLDER", "rm FILE; mkdir FILE && echo TEXT > FILE/in",
	"git add -A", "git add FILE", "git add -N FILE", "git commit -qm TEXT", "git add -A && git commit -qm TEXT", "git commit -q --amend -am TEXT",
	"git reset -q --hard", "git reset -q --hard HEAD~1", "git reset -q HEAD~1", "git reset -q --soft HEAD~1", "git clean -qfdx",
	"git checkout -q -- FILE", "git restore --staged .", "git rm -qrf FOLDER", "git rm -q --cached FILE", "git mv FILE FILE",
	"git stash -q", "git stash -qu", "git stash pop", "git stash drop", "git checkout -qB BRANCH", "git checkout -qf BRANCH",
	"git switch -q --detach", "git branch -D BRANCH", "git branch -M BRANCH", "git merge BRANCH", "git merge --abort", "git tag -f v1",
}

var words = map[string][]string{
	"FILE":   {"draft.md", ".env", "link", "new.txt", "src/a.c", "src/b.c", "docs/clean.md", "notes/idea.md", "notes/more/deep.md", "app.db"},
	"FOLDER": {"src", "docs", "notes", "notes/more", "other"},
	"BRANCH": {"main", "topic", "fix/it"},
}

func TestAnyHistoryIsTakenBackInReverse(t *testing.T) {
	t.Parallel()
	placeholder := regexp.MustCompile(`FILE|FOLDER|BRANCH|TEXT`)
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random, b := rand.New(rand.NewPCG(uint64(seed), 0)), newBench(t).withWork()
			b.sh("chmod 644 .env") // or it could take the place of a clean file, of whose mode git knows one bit
			if seed%2 == 0 {
				b.reside(&undo.Workspaces{})
			}
			var ids, history []string
			var states []map[string]string
			for range 25 {
				command := placeholder.ReplaceAllStringFunc(operations[random.IntN(len(operations))], func(word string) string {
					if choices := words[word]; choices != nil {
						return choices[random.IntN(len(choices))]
					}
					return fmt.Sprint("text", random.IntN(1000))
				})
				b.checkProofs(history)
				action := []call.Action{call.Shell{Command: command}, opaque}[random.IntN(2)]
				states, history = append(states, b.snapshot()), append(history, fmt.Sprintf("%s (as %s)", command, action))
				ids = append(ids, b.callAs(action, command).ID)
			}
			for i, id := range slices.Backward(ids) {
				_, refused, err := b.undo(undo.Choice{ID: id}, false)
				if !errors.Is(err, undo.ErrNothingToUndo) {
					require.NoError(t, err)
				}
				require.Empty(t, refused, strings.Join(history[:i+1], "\n"))
				require.Equal(t, states[i], b.snapshot(), strings.Join(history[:i+1], "\n"))
			}
		})
	}
}

// checkProofs wants what the watcher tells of a path to be what git says.
func (b *bench) checkProofs(history []string) {
	for _, name := range []string{"", "/src", "/docs/clean.md"} {
		var work git.Work
		tries := 0
		if !b.store().Shows(b.t.Context(), b.project+name, func(found git.Work) bool { work, tries = found, tries+1; return tries > 1 }) {
			continue
		}
		status := "\n" + b.sh("git status --porcelain --ignored --untracked-files=all -- ."+name)
		hasChanges := regexp.MustCompile(`\n[^?!]`).MatchString(status)
		isSound := work.Changed || !hasChanges && (work.Untracked || !strings.Contains(status, "\n??")) && (work.Ignored || !strings.Contains(status, "\n!!"))
		require.True(b.t, isSound, "%+v at %q, but git says%s\nafter %s", work, name, status, strings.Join(history, "\n"))
	}
}
