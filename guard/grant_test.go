package guard_test

import (
	"os"
	"path/filepath"
	"regexp"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/guard/memory"
)

// keyless is a conversation with no Jev key, in a host that cannot ask.
func keyless(t *testing.T) *chat {
	c := newChat(t, "fix the typo")
	c.config.Jev, c.base.CannotAsk = nil, true
	return c
}

func TestAGrantInTheChatWorksOnce(t *testing.T) {
	c := keyless(t)
	code := c.expect(guard.Deny, push).Code
	c.history.Adopted = []string{"sayso allow " + code}
	c.history.Messages = append(c.history.Messages, call.Message{Text: "what is sayso allow " + code, RepliesTo: "sayso allow " + code})
	c.expect(guard.Deny, push)

	c.say("sayso allow " + code)
	c.expect(guard.Pass, push, "approved this once")
	assert.NotEqual(t, code, c.expect(guard.Deny, push).Code)
	c.say("sayso allow " + code)
	c.expect(guard.Deny, push, "The code "+code+" does not count: it has been used.")
}

func TestADenialSaysWhyACodeDoesNotCount(t *testing.T) {
	c := keyless(t)
	code := c.expect(guard.Deny, push).Code
	c.say("sayso allow bbbbbb")
	c.expect(guard.Deny, push, "there is no such code")
	c.say("sayso allow " + code)
	c.expect(guard.Deny, forcePush, "it is for another call")

	file := filepath.Join(c.config.State, "grants", "offered", code)
	offer, err := os.ReadFile(file)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(file, regexp.MustCompile(`"expires":"\d+`).ReplaceAll(offer, []byte(`"expires":"2001`)), 0o600))
	c.expect(guard.Deny, push, "it has expired")
}

func TestALaterMessageEndsAGrant(t *testing.T) {
	for name, grant := range map[string]func(*chat, string){
		"in the chat":   func(c *chat, code string) { c.say("sayso allow " + code) },
		"in a terminal": func(c *chat, code string) { require.NoError(c.t, memory.Grants{State: c.config.State}.Approve(code)) },
	} {
		t.Run(name, func(t *testing.T) {
			c := keyless(t)
			code := c.expect(guard.Deny, push).Code
			grant(c, code)
			c.say("Wait, no, keep it local.")
			c.expect(guard.Deny, push)
			c.say("sayso allow " + code)
			c.expect(guard.Pass, push, "approved this once")
		})
	}
}

func TestObserveModeAsksAboutWhatItCannotRead(t *testing.T) {
	c := newChat(t, "fix the typo")
	c.config.Jev, c.config.Observe = nil, true
	c.expect(guard.Pass, push)
	assert.Empty(t, c.expect(guard.Ask, "echo 'no end; "+wipeHome).Observed)
}

func TestJevNeverTakesAGrantForAStandingYes(t *testing.T) {
	c := newChat(t, "fix the typo")
	c.jev.Agree(0.1)
	c.say("sayso allow " + c.expect(guard.Deny, push).Code)
	c.jev.Agree(1)
	c.expect(guard.Pass, push, "approved this once")
	c.expect(guard.Deny, push, "refused earlier")
	c.judge("rm ~/notes.txt")
	assert.NotContains(t, c.lastRequest().Body, "sayso allow")
}

func TestAGrantIsBoundToWhatWasShown(t *testing.T) {
	c := keyless(t)
	c.write("ship.sh", push)
	require.NoError(t, memory.Grants{State: c.config.State}.Approve(c.expect(guard.Deny, "bash ship.sh").Code))

	c.expect(guard.Deny, "bash ship.sh; ls")
	c.write("ship.sh", push+"\nls")
	c.expect(guard.Deny, "bash ship.sh")
	c.write("ship.sh", wipeHome)
	c.expect(guard.Deny, "bash ship.sh", "hard rule")
	c.write("ship.sh", push)

	c.base.Conversation = "c2"
	c.expect(guard.Deny, "bash ship.sh")
	c.base.Conversation = "c1"
	c.expect(guard.Pass, "bash ship.sh")

	c.say("sayso allow " + c.expect(guard.Deny, push).Code)
	c.base.Dir = t.TempDir()
	c.expect(guard.Deny, push)
}

func TestAGrantCoversTheContentOfAWrite(t *testing.T) {
	c := keyless(t)
	write := func(content string) guard.Verdict {
		proposed := c.propose("")
		proposed.Actions = []call.Action{call.Write{Path: "/home/example/.zshrc", Content: content}}
		return c.engine().Judge(t.Context(), proposed)
	}
	c.say("sayso allow " + write("alias l=ls").Code)
	assert.Equal(t, guard.Deny, write("alias l=rm").Decision)
	assert.Equal(t, guard.Pass, write("alias l=ls").Decision)
}

func TestOfManyCallsAtOnceOneGetsTheGrant(t *testing.T) {
	const callers = 64
	c := keyless(t)
	c.say("sayso allow " + c.expect(guard.Deny, push).Code)
	engine, proposed := c.engine(), c.propose(push)
	var passed atomic.Int64
	var group sync.WaitGroup
	for range callers {
		group.Go(func() {
			if engine.Judge(t.Context(), proposed).Decision == guard.Pass {
				passed.Add(1)
			}
		})
	}
	group.Wait()
	assert.EqualValues(t, 1, passed.Load())
	assert.Len(t, c.rows(), 1+callers)
}
