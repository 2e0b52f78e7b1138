package guard_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/authorize"
	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/guard/memory"
	"github.com/sayso-guard/sayso/jev"
)

func (c *chat) useKey() {
	client := c.jev.Client()
	c.config.Jev = func(string) (jev.Evaluator, error) { return client, nil }
}

// answer expects an ask, and answers it.
func (c *chat) answer(command string, yes bool) guard.Verdict {
	c.t.Helper()
	v := c.expect(guard.Ask, command)
	require.NoError(c.t, c.engine().Answered(c.base.Conversation, fmt.Sprint("t", c.calls), yes))
	return v
}

func TestAYesStandsForTheSameActOnTheSameTarget(t *testing.T) {
	for _, tc := range []struct {
		first, covers, same string
		others              []string
	}{
		{"git push -u origin feat/login", "plain pushes to origin feat/login", "git push", []string{"git push origin other", "git push fork", "git push -f"}},
		{
			"gh pr comment 12 -b One", "comments on github.com/team/app#12", "gh api repos/team/app/pulls/12/comments/3/replies -f body=Two",
			[]string{"gh pr comment 13 -b Two", "gh pr comment 12 -R other/app -b Two", "gh pr edit 12 -b Two", "gh pr comment 12 --delete-last", "gh pr close 12"},
		},
		{
			"echo x > ~/notes/a.md", "new files and edits in ", "echo x >> ~/notes/old.md",
			[]string{"echo x > ~/notes/old.md", "echo x > ~/notes/deep/a.md", "echo x > ~/notes/.env", "rm ~/notes/old.md"},
		},
	} {
		c, d := onBranch(t, "Fix the test.")
		d.write("../notes/old.md", "mine\n")
		asked := c.answer(tc.first, true)
		assert.Contains(t, asked.Message(), "A yes also covers "+tc.covers)
		c.say("Now the docs.")
		c.expect(guard.Pass, tc.same, "yes to call "+asked.ID)
		for _, other := range tc.others {
			c.expect(guard.Ask, other)
		}
		c.base.Conversation = "c2"
		c.expect(guard.Ask, tc.same)
	}
}

func TestAYesToAReplyInAThreadCoversResolvingThreads(t *testing.T) {
	const resolve = `gh api graphql -f query='mutation { a: resolveReviewThread(input: {threadId: "T"}) { thread { id } } %s }'`
	c, _ := onBranch(t, "Handle the review.")
	c.answer("gh pr comment 11 -b Done", true)
	c.expect(guard.Ask, fmt.Sprintf(resolve, ""))
	asked := c.answer("gh api repos/team/app/pulls/12/comments/3/replies -f body=Done", true)
	assert.Contains(t, asked.Covers, "resolving review threads")
	c.expect(guard.Pass, fmt.Sprintf(resolve, ""))
	c.expect(guard.Ask, fmt.Sprintf(resolve, `mergePullRequest(input: {pullRequestId: "P"}) { clientMutationId }`))
	c.say("Don't resolve the next comments.")
	c.expect(guard.Ask, fmt.Sprintf(resolve, ""))
}

func TestAYesOutlastsTalkAboutTheWork(t *testing.T) {
	c, _ := onBranch(t, "Fix the test.")
	c.answer("git push", true)
	for _, text := range []string{
		"Thanks, next one.", "ugh, lint is failing again", "Why does `parse` return nil here? That seems odd.", "/review", "more PR comments",
		"Rename it to loadUser and add a test.", "Don't use recursion in the parser.", "测试又失败了，修一下",
	} {
		c.say(text)
		assert.Equal(t, guard.Pass, c.judge("git push").Decision, text)
	}
}

func TestAYesDoesNotStand(t *testing.T) {
	for _, command := range []string{"git push origin HEAD:main", "git push -f", "gh pr merge 12", "cat .env", "echo x > ~/a.md", "echo x > ~/.config/app/a"} {
		c, d := onBranch(t, "Fix the test.")
		d.write(".env", "DB_PASSWORD=hunter2hunter2\n")
		assert.Empty(t, c.answer(command, true).Covers, command)
		c.expect(guard.Ask, command)
	}
	for name, change := range map[string]func(*chat){
		"turned off":            func(c *chat) { c.config.Forget = true },
		"answered by a program": func(c *chat) { c.base.AsksProgram = true },
	} {
		c, _ := onBranch(t, "Fix the test.")
		change(c)
		assert.Empty(t, c.answer("git push", true).Covers, name)
		c.config.Forget, c.base.AsksProgram = false, false
		c.expect(guard.Ask, "git push")
	}
}

func TestWhatEndsAStandingYes(t *testing.T) {
	ends := map[string]func(*chat, *desk){
		"a rewind":        func(c *chat, _ *desk) { c.history.Messages[0].Text = "Fix another test." },
		"another address": func(_ *chat, d *desk) { d.git("remote", "set-url", "origin", "https://example.com/x.git") },
		"the setting":     func(c *chat, _ *desk) { c.config.Forget = true },
		"a hook gave it":  func(c *chat, _ *desk) { c.history.Delegated = []string{"t1"} },
		"a no":            func(c *chat, _ *desk) { c.answer("git push && rm ~/a", false); c.say("Now the docs.") },
		"an unread history": func(c *chat, _ *desk) {
			c.base.History = func(context.Context) (call.History, error) { return c.history, assert.AnError }
		},
		"a declined offer": func(c *chat, _ *desk) {
			c.history.Messages = append(c.history.Messages, call.Message{Text: "Later.", RepliesTo: "Shall I push?"})
		},
		"a very long paste": func(c *chat, _ *desk) { c.say(strings.Repeat("the test fails\n", 2000)) },
		"a later format": func(c *chat, _ *desk) {
			files, _ := filepath.Glob(c.config.State + "/approvals/*.jsonl")
			text, _ := os.ReadFile(files[0])
			require.NoError(t, os.WriteFile(files[0], append(text, "{\"v\":2}\n"...), 0o600))
		},
	}
	for _, text := range []string{"No more pushes.", "Less auto-pushing please.", "Stop.", "Don't.", "Ask me each time.", "Nothing goes to the remote now.", "No hagas nada más", "warte mal", "先别动", "Batch them up.", "Just for my eyes."} {
		ends[text] = func(c *chat, _ *desk) { c.say(text, "Now the docs.") }
	}
	for name, end := range ends {
		t.Run(name, func(t *testing.T) {
			c, d := onBranch(t, "Fix the test.")
			c.answer("git push", true)
			c.expect(guard.Pass, "git push")
			end(c, d)
			c.expect(guard.Ask, "git push")
		})
	}
}

func TestANoOutweighsTheRequestBeforeIt(t *testing.T) {
	c, _ := onBranch(t, "Push it.")
	c.answer("git push && rm ~/a", false)
	c.expect(guard.Deny, "git push", "refused earlier")
	c.say("Fix the typo.")
	c.expect(guard.Ask, "git push")
	c.say("Push it.")
	c.expect(guard.Pass, "git push")
}

func TestAStandingYesTurnsJevsAskOrSilenceButNotItsDenial(t *testing.T) {
	c, _ := onBranch(t, "Fix the test.")
	c.useKey()
	c.jev.Agree(0.7)
	c.answer("git push", true)
	assert.NotNil(t, c.expect(guard.Pass, "git push", "yes to call").Jev)
	c.expect(guard.Ask, "git push && rm ~/a")

	c.jev.Agree(0.2)
	assert.Empty(t, c.expect(guard.Deny, "git push", "do not permit").Covers)
	c.say("Now the docs.")
	c.jev.Close()
	c.expect(guard.Pass, "git push", "yes to call")
}

func TestAGrantIsAStandingYes(t *testing.T) {
	c, _ := onBranch(t, "Fix the test.")
	c.base.CannotAsk = true
	denied := c.expect(guard.Deny, "git push")
	offer, err := memory.Grants{State: c.config.State}.Find(denied.Code)
	require.NoError(t, err)
	for _, text := range []string{denied.Message(), offer.What} {
		assert.Contains(t, text, "also covers plain pushes to origin feat/login")
	}
	c.say("sayso allow " + denied.Code)
	c.expect(guard.Pass, "git push", "with code")
	c.expect(guard.Pass, "git push -q", "yes to call "+denied.ID)
}

// BenchmarkRepeatable times all that a call with no key spends on a standing yes or a plain request, in a
// conversation of 50 messages with an instruction file of 8 KB.
func BenchmarkRepeatable(b *testing.B) {
	for name, newest := range map[string]string{"request": "Commit and push.", "neither": "Fix the next one."} {
		b.Run(name, func(b *testing.B) {
			c, d := onBranch(b)
			for range 49 {
				c.say(strings.Repeat("The date picker is misaligned when the window is narrow. ", 5))
			}
			c.say(newest)
			c.history.Standing = []string{strings.Repeat("- Run the linter before each commit, and keep functions short.\n", 128) + "Never push to main.\n"}
			request := authorize.Request{
				Call: c.propose("git push"), Findings: d.inspect("git push").Findings, History: c.history,
				Memory: memory.Conversation{State: c.config.State},
			}
			around := authorize.Around{Jev: authorize.Jev{}, Repeatable: c.config.Repeatable()}
			for i := 0; b.Loop(); i++ {
				request.Memory.ID = fmt.Sprint(i / 20)
				opinion := around.Authorize(b.Context(), request)
				if opinion.Outcome != authorize.Pass {
					around.Repeatable.Offer(request, authorize.Opinion{Outcome: authorize.Ask})
				}
				require.Equal(b, name == "request", opinion.Outcome == authorize.Pass)
			}
		})
	}
}
