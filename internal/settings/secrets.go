package settings

import "cmp"

// Secrets says what becomes of those in a tool's output.
type Secrets struct {
	HideInOutput *bool `toml:"hide_in_output"` // nil means true
}

// AreShown reports whether output is left as it is.
func (s Secrets) AreShown() bool { return s.HideInOutput != nil && !*s.HideInOutput }

func (m *merger) addSecrets(in incoming) {
	given, system := in.Secrets.HideInOutput, m.fromSystem().Secrets.HideInOutput
	if given != nil && (*given || m.applies(in, "secrets.hide_in_output", cmp.Or(in.restraint, when(system != nil, stated)))) {
		m.Secrets.HideInOutput = given
	}
}
