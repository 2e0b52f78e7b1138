package settings_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestApprovalIsALoosening(t *testing.T) {
	const off, reads, work = "approve = 'off'\n", "approve = 'reads'\n", "approve = 'work'\n"
	for name, tc := range map[string]struct {
		m    machine
		want string
	}{
		"by default":                   {newMachine(t), "off"},
		"the user's":                   {newMachine(t, user, work), "work"},
		"the system's":                 {newMachine(t, system, reads), "reads"},
		"an untrusted project's":       {newMachine(t, project, work), "off"},
		"a trusted project's":          {newMachine(t, project, work).trust(), "work"},
		"any layer may approve less":   {newMachine(t, system, work, user, reads, project, off), "off"},
		"the system does not delegate": {newMachine(t, system, "", user, reads), "off"},
		"the system delegates":         {newMachine(t, system, "delegate = true", user, work), "work"},
		"the system states a limit":    {newMachine(t, system, reads+"delegate = true", user, work), "reads"},
		"something else is broken":     {newMachine(t, user, work, project, "["), "off"},
	} {
		assert.Equal(t, tc.want, tc.m.load().Approve.String(), name)
	}
	assert.ErrorContains(t, errors.Join(newMachine(t, user, "approve = true").load().Problems...), `config.toml:1: approve must be "off", "reads" or "work"`)
}
