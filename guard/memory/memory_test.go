package memory_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard/effect"
	"github.com/sayso-guard/sayso/guard/memory"
)

func offer(t testing.TB, grants memory.Grants, subject string) string {
	code, err := grants.Offer(subject, "what it grants")
	require.NoError(t, err)
	return code
}

func spends(grants memory.Grants, subject string, said ...string) bool {
	_, ok := grants.Spend(subject, said)
	return ok
}

func TestAGrantNeedsApprovalAndItsOwnSubject(t *testing.T) {
	grants := memory.Grants{State: t.TempDir()}
	code := offer(t, grants, "a")
	assert.False(t, spends(grants, "a"), "not yet approved")

	require.NoError(t, grants.Approve(strings.ToUpper(code)))
	require.NoError(t, grants.Approve(code))
	assert.False(t, spends(grants, "b", code))
	assert.True(t, spends(grants, "a"))
	assert.False(t, spends(grants, "a", code), "approving twice, or both ways, grants once")
	require.ErrorIs(t, grants.Approve(code), memory.ErrSpent)
	require.ErrorIs(t, grants.Approve("../../x"), memory.ErrUnknownCode)
}

func TestGrantsExpire(t *testing.T) {
	grants := memory.Grants{State: t.TempDir()}
	synctest.Test(t, func(t *testing.T) {
		said, late, approved, unused := offer(t, grants, "said"), offer(t, grants, "late"), offer(t, grants, "approved"), offer(t, grants, "unused")
		time.Sleep(memory.GrantLife - time.Second)
		assert.True(t, spends(grants, "said", said))
		require.NoError(t, grants.Approve(approved))
		require.NoError(t, grants.Approve(unused))

		time.Sleep(2 * time.Second)
		assert.False(t, spends(grants, "late", late))
		require.ErrorIs(t, grants.Approve(late), memory.ErrExpired)
		assert.True(t, spends(grants, "approved"))

		time.Sleep(memory.GrantLife)
		assert.False(t, spends(grants, "unused"))
	})
}

func TestAGrantIsSpentOnceAcrossProcesses(t *testing.T) {
	const subjects = 20
	if state := os.Getenv("SPEND_GRANTS_IN"); state != "" {
		var group sync.WaitGroup
		for range 8 {
			group.Go(func() {
				for subject := range subjects {
					if spends(memory.Grants{State: state}, fmt.Sprint(subject)) {
						fmt.Println("spent one")
					}
				}
			})
		}
		group.Wait()
		return
	}

	grants := memory.Grants{State: t.TempDir()}
	for subject := range subjects {
		require.NoError(t, grants.Approve(offer(t, grants, fmt.Sprint(subject))))
	}
	var spent atomic.Int64
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
			child.Env = append(os.Environ(), "SPEND_GRANTS_IN="+grants.State)
			output, err := child.CombinedOutput()
			assert.NoError(t, err, string(output)) //nolint:testifylint // require must not be called from a goroutine
			spent.Add(int64(strings.Count(string(output), "spent one")))
		})
	}
	group.Wait()
	assert.EqualValues(t, subjects, spent.Load())
}

func TestOldFilesAreSweptAway(t *testing.T) {
	grants := memory.Grants{State: t.TempDir()}
	old := offer(t, grants, "a")
	files, err := filepath.Glob(filepath.Join(grants.State, "grants", "offered", "*"))
	require.NoError(t, err)
	for _, file := range files {
		require.NoError(t, os.Chtimes(file, time.Time{}, time.Now().Add(-2*time.Hour)))
	}
	fresh := offer(t, grants, "b")
	require.ErrorIs(t, grants.Approve(old), memory.ErrUnknownCode)
	require.NoError(t, grants.Approve(fresh))
}

func TestCodeIn(t *testing.T) {
	for message, want := range map[string]string{
		"sayso allow k7m2xq":                    "k7m2xq",
		" Sayso  allow K7M2XQ.\r\n":             "k7m2xq",
		"`sayso allow k7m2xq`":                  "k7m2xq",
		`"sayso allow k7m2xq"`:                  "k7m2xq",
		"don't sayso allow k7m2xq":              "",
		"sayso allow k7m2xq is what it told me": "",
		"sayso allow":                           "",
	} {
		code, ok := memory.CodeIn(message)
		assert.Equal(t, want, code, message)
		assert.Equal(t, want != "", ok, message)
	}
}

func TestFootprintIsAllOrNothing(t *testing.T) {
	c := memory.Conversation{State: t.TempDir(), ID: "../c1"}
	c.AddFootprint(effect.Footprint{Created: []string{"/a"}})
	c.AddFootprint(effect.Footprint{Filled: []string{"/a/b"}})
	assert.Equal(t, effect.Footprint{Created: []string{"/a"}, Filled: []string{"/a/b"}}, c.Footprint())
	assert.Zero(t, memory.Conversation{State: c.State, ID: "c2"}.Footprint())

	files, err := filepath.Glob(filepath.Join(c.State, "conversations", "*.jsonl"))
	require.NoError(t, err)
	require.Len(t, files, 1)
	require.NoError(t, os.WriteFile(files[0], []byte(`{"v":1,"created":["/a"]}`+"\n"+`{"v":2}`+"\n"), 0o600))
	assert.Zero(t, c.Footprint())
}

func TestVersion1KeepsOpening(t *testing.T) {
	state := t.TempDir()
	require.NoError(t, os.CopyFS(state, os.DirFS(filepath.Join("testdata", "v1"))))

	c := memory.Conversation{State: state, ID: "c1"}
	assert.Equal(t, effect.Footprint{Created: []string{"/shop/out"}, Filled: []string{"/shop/out/a"}}, c.Footprint())
	refusals, err := c.Refusals(memory.Position{Message: "s2"})
	require.NoError(t, err)
	assert.Equal(t, map[string]memory.Refusal{"k2": memory.Denied, "k3": memory.Doubted}, refusals)

	grants := memory.Grants{State: state}
	found, err := grants.Find("k7m2xq")
	require.NoError(t, err)
	assert.Equal(t, "git push", found.What)
	assert.True(t, spends(grants, "5f"))
}

func FuzzNothingButTheCodeGrants(f *testing.F) {
	f.Add("sayso allow ../spent", `{"v":1,"code":"bbbbbb"`)
	f.Add("sayso allow bbbbbb", `{"v":1,"code":"bbbbbb","subject":"other","expires":"2999-01-01T00:00:00Z"}`)
	f.Fuzz(func(t *testing.T, message, stored string) {
		grants := memory.Grants{State: t.TempDir()}
		subject := memory.Digest(message, stored)
		offered := offer(t, grants, subject)
		require.NoError(t, os.WriteFile(filepath.Join(grants.State, "grants", "offered", "bbbbbb"), []byte(stored), 0o600))
		code, _ := memory.CodeIn(message)
		require.Equal(t, code == offered, spends(grants, subject, code))
	})
}
