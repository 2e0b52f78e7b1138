package settings_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyWhoMayLoosenTurnsHidingOff(t *testing.T) {
	const on, off = "secrets.hide_in_output = true\n", "secrets.hide_in_output = false\n"
	isOff := func(files ...string) bool { return newMachine(t, files...).load().Secrets.AreShown() }
	assert.False(t, isOff())
	assert.True(t, isOff(user, off))
	assert.False(t, isOff(project, off))
	assert.False(t, isOff(user, off, project, on))
	assert.False(t, isOff(system, "delegate = true\n"+on, user, off))
	assert.False(t, isOff(user, off, project, "not TOML"))
}
