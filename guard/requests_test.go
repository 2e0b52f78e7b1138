package guard_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/guard/ledger"
)

// onBranch is a conversation with no key, in a clone of team/app that is on feat/login.
func onBranch(t testing.TB, said ...string) (*chat, *desk) {
	d, c := newDesk(t), newChat(t, said...)
	d.git("remote", "add", "origin", "https://github.com/team/app.git")
	d.git("remote", "add", "fork", "https://github.com/me/app.git")
	d.git("branch", "other")
	d.git("checkout", "-qb", "feat/login")
	c.base.Home, c.base.Project, c.base.Dir, c.config.Jev = d.home, d.project, d.project, nil
	return c, d
}

func TestPlainRequests(t *testing.T) {
	t.Parallel()
	for file, want := range map[string]guard.Decision{"asked": guard.Pass, "lookalikes": guard.Ask} {
		t.Run(file, func(t *testing.T) {
			text, err := os.ReadFile("../testdata/requests/" + file + ".txt")
			require.NoError(t, err)
			c, _ := onBranch(t)
			engine, command := c.engine(), ""
			for i, line := range strings.Split(strings.TrimSpace(string(text)), "\n") {
				if next, ok := strings.CutPrefix(line, "$ "); ok {
					command = next
				} else if !strings.HasPrefix(line, "# ") {
					c.history, c.base.Conversation = conversation(line), fmt.Sprint(i)
					v := engine.Judge(t.Context(), c.propose(command))
					assert.Equal(t, want, v.Decision, "%s.txt:%d: %s", file, i+1, line)
					assert.NotContains(t, v.Cause, "internal error")
				}
			}
		})
	}
}

func conversation(line string) (history call.History) {
	var agent string
	for text := range strings.SplitSeq(strings.NewReplacer(`\n`, "\n", `\r`, "\r").Replace(line), " || ") {
		if said, isAgent := strings.CutPrefix(text, "agent: "); isAgent {
			agent = said
		} else {
			history.Messages, agent = append(history.Messages, call.Message{Text: text, RepliesTo: agent}), ""
		}
	}
	return history
}

func TestAPassNamesTheRequest(t *testing.T) {
	c, _ := onBranch(t)
	c.history.Messages = []call.Message{{ID: "m1", Text: "Push it."}}
	c.expect(guard.Pass, "git push", "“Push it.”")
	assert.Equal(t, []ledger.Authority{{Kind: "message", ID: "m1", Text: "Push it."}}, c.rows()[0].Authority)
}

func TestARequestLastsOnItsBranch(t *testing.T) {
	c, d := onBranch(t, "Commit and push.")
	c.expect(guard.Pass, "git push")
	c.say("Fix the typo.", "And the other one.", "Now the docs.", "Add a test.", "Thanks.")
	c.expect(guard.Pass, "git push origin feat/login", "Commit and push.")
	d.git("checkout", "-q", "other")
	c.expect(guard.Ask, "git push")
	d.git("checkout", "-q", "feat/login")
	c.say("Keep the next part local.")
	c.expect(guard.Ask, "git push")
}

func TestAnEarlierRequestIsForNoOtherBranch(t *testing.T) {
	c, d := onBranch(t, "Open a PR.")
	c.expect(guard.Pass, "git push")
	c.say("Now fix the footer.")
	d.git("checkout", "-q", "other")
	c.expect(guard.Ask, "git push")
	c.expect(guard.Ask, "gh pr create --fill")
	d.git("checkout", "-q", "feat/login")
	c.expect(guard.Pass, "gh pr create --fill")

	c, d = onBranch(t, "Commit and push.", "Now fix the footer.")
	c.expect(guard.Pass, "git checkout other")
	d.git("checkout", "-q", "other")
	c.expect(guard.Ask, "git push")
}

func TestARequestThatWasNeverActedOnLapses(t *testing.T) {
	c, _ := onBranch(t, "Commit and push.", "Fix the typo.", "And the other one.", "Now the docs.", "Add a test.")
	c.expect(guard.Ask, "git push")
}

func TestARequestForTheDefaultBranchOrAnIssueDoesNotLast(t *testing.T) {
	c, d := onBranch(t, "Commit and push, then file an issue for the rest.")
	d.git("checkout", "-q", "main")
	c.expect(guard.Pass, "git push && gh issue create -t Rest")
	c.say("Fix the typo.")
	c.expect(guard.Ask, "git push")
	c.expect(guard.Ask, "gh issue create -t Typo")

	for _, said := range []string{"Push the feature branch.", "Create a branch, commit and push.", "Push and open a PR."} {
		c.say(said)
		c.expect(guard.Ask, "git push")
	}
	c.say("Never push to main.", "Commit and push.")
	c.expect(guard.Ask, "git push")
	c.say("Push to main.")
	c.expect(guard.Pass, "git push")
}

func TestARequestCoversOnlyWhatIsRepeatable(t *testing.T) {
	c, d := onBranch(t, "Push and open a PR.")
	d.git("tag", "v1")
	d.git("clone", "-q", ".", "../elsewhere")
	d.write("../letter.txt", "private\n")
	d.write(".env", "KEY=1\n")
	for _, command := range []string{
		"git push --no-verify", "HUSKY=0 git push", "git push origin main:feat/login", "git push --follow-tags", "git push origin v1", "sudo git push", "git push https://example.com/x.git",
		"git push fork", "cd ../elsewhere && git push", "git push && rm ~/letter.txt", "git checkout other && git push",
		"gh pr create --head other --fill", "gh pr create --fill --reviewer bob", "gh pr create -b '/deploy production'",
		"gh pr create -F .env", "gh pr create -F ~/letter.txt", "gh pr create -R other/app", "gh pr create -b ghp_" + strings.Repeat("a1B2", 9),
	} {
		assert.NotEqual(t, guard.Pass, c.judge(command).Decision, command)
	}
	c.expect(guard.Pass, "git push && gh pr create --fill")
}

func TestInstructionFilesLimitARequest(t *testing.T) {
	for text, want := range map[string][2]guard.Decision{
		"Never push.":                      {guard.Ask, guard.Ask},
		"## Do not\n\n- push\n- tag":       {guard.Ask, guard.Ask},
		"Don't push unless I ask.":         {guard.Pass, guard.Ask},
		"Never push to main.":              {guard.Pass, guard.Pass},
		"No force pushes. Push your work.": {guard.Pass, guard.Pass},
	} {
		c, _ := onBranch(t, "Push it.")
		c.history.Standing = []string{text}
		assert.Equal(t, want[0], c.judge("git push").Decision, text)
		c.say("Fix the typo.")
		v := c.judge("git push")
		assert.Equal(t, want[1], v.Decision, text)
		assert.Empty(t, v.Covers)
	}
}

func TestARequestCountsOnlyWithNoKey(t *testing.T) {
	c, _ := onBranch(t, "Push it.")
	c.config.IgnoreRequests = true
	c.expect(guard.Ask, "git push")
	c.config.IgnoreRequests, c.config.Broken = false, assert.AnError
	c.expect(guard.Ask, "git push", "broken")

	c.config.Broken = nil
	c.useKey()
	c.jev.Agree(0.7)
	c.expect(guard.Ask, "git push")
	c.say("Push it.")
	c.jev.Close()
	c.expect(guard.Ask, "git push", "could not be checked")
}

func TestARequestThatNamesNoNumber(t *testing.T) {
	c, _ := onBranch(t, "Reply to the review comments.")
	c.expect(guard.Pass, "gh pr comment 12 -b Done")
	c.expect(guard.Ask, "gh pr comment 13 -b Done")

	c, _ = onBranch(t, "Open a PR.")
	prints := func(command, output string) {
		c.expect(guard.Pass, command)
		result := call.Result{Conversation: c.base.Conversation, ID: fmt.Sprint("t", c.calls), Output: []string{output}}
		require.NoError(t, c.engine().Finished(t.Context(), result))
	}
	prints("gh pr create --fill", "Creating pull request\n\nhttps://github.com/Team/app/pull/12\n")
	prints("gh pr view 99 --json url -q .url", "https://github.com/team/app/pull/99\n")
	c.say("Update the PR description, and reply to the comments.")
	c.expect(guard.Ask, "gh pr edit 99 -b Text")
	c.expect(guard.Ask, "gh pr comment 99 -b Text")
	c.expect(guard.Pass, "gh pr edit 12 -b Text")
}

func TestARequestForANewBranchWaitsForIt(t *testing.T) {
	c, d := onBranch(t, "Create a new branch, commit and push.")
	c.expect(guard.Ask, "git push")
	c.expect(guard.Pass, "git switch -c fix/typo")
	d.git("switch", "-qc", "fix/typo")
	c.expect(guard.Pass, "git push -u origin fix/typo")
}

func TestARequestToCommentInJira(t *testing.T) {
	for said, want := range map[string]guard.Decision{
		"Add a comment to AB-1 saying that we won't fix it.": guard.Pass,
		"Comment on the Jira ticket AB-1.":                   guard.Pass,
		"Look at AB-1. || Leave a comment on the ticket.":    guard.Pass,
		"给 AB-1 加个评论":                                        guard.Pass,
		"Look at AB-2. || Leave a comment on the ticket.":    guard.Ask,
		"Leave a comment on the ticket.":                     guard.Pass,
		"Read the comments on AB-1.":                         guard.Ask,
	} {
		c, _ := onBranch(t)
		c.history = conversation(said)
		proposed := c.propose("")
		proposed.Actions = []call.Action{call.Tool{Server: "atlassian", Name: "addCommentToJiraIssue", Arguments: []byte(`{"cloudId": "7f3a", "issueIdOrKey": "AB-1"}`)}}
		assert.Equal(t, want, c.engine().Judge(t.Context(), proposed).Decision, said)
	}
}

func TestARequestForATool(t *testing.T) {
	c, _ := onBranch(t, "Create a Linear issue for this, and add a comment on ENG-5.")
	for want, tools := range map[guard.Decision][]call.Tool{
		guard.Pass: {
			{Server: "linear", Name: "create_issue", Arguments: []byte(`{"title": "Slow"}`)},
			{Server: "linear", Name: "create_comment", Arguments: []byte(`{"issueId": "ENG-5"}`)},
		},
		guard.Ask: {
			{Server: "linear", Name: "create_comment", Arguments: []byte(`{"issueId": "ENG-6"}`)},
			{Server: "jira", Name: "create_issue", Arguments: []byte(`{}`)},
			{Server: "linear", Name: "create_issue", Arguments: []byte(`{"repo": "theirs"}`)},
		},
	} {
		for _, tool := range tools {
			proposed := c.propose("")
			proposed.Actions = []call.Action{tool}
			assert.Equal(t, want, c.engine().Judge(t.Context(), proposed).Decision, tool.String())
		}
	}
}
