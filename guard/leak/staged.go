package leak

import (
	"slices"
	"strings"
	"unicode"

	"github.com/sayso-guard/sayso/guard/mask"
)

// ReadStaged is [Read] for a file on its way into a commit, and returns nil if that holds no secret.
// It also marks the live values.
func ReadStaged(name, content string, labels, live []string) *Text {
	found := secretsIn(content, labels)
	var more []mask.Secret
	for _, value := range live {
		more = append(more, mask.Secret{Value: value})
	}
	if found = append(found, placesOf(more, content)...); found == nil {
		return nil
	}
	slices.SortFunc(found, func(a, b span) int { return a.start - b.start })
	return marked(name, content, found)
}

// AppendLive adds the values of a secret file that no other file would hold by chance.
func AppendLive(live []string, content string, labels []string) []string {
	if !isReal(labels) || strings.Contains(content, "\x00") || isEncrypted(content) {
		return live
	}
	for _, s := range mask.InSecretFile(content) {
		if len(live) < maxSought && isJumble(s.Value) && !slices.Contains(live, s.Value) {
			live = append(live, s.Value)
		}
	}
	return live
}

func isReal(labels []string) bool {
	return IsSecret(labels) && !slices.Contains(labels, exampleLabel) && !slices.Contains(labels, fixtureLabel)
}

// isEncrypted knows the files of SOPS, Ansible Vault, Sealed Secrets and dotenvx, which are made to be committed.
func isEncrypted(content string) bool {
	return slices.ContainsFunc([]string{"ENC[", "$ANSIBLE_VAULT;", "encryptedData:", "DOTENV_PUBLIC_KEY"}, func(mark string) bool { return strings.Contains(content, mark) })
}

// isJumble tells a generated value from words such as "change-me-in-production".
func isJumble(text string) bool {
	const shortest, longestRun = 10, 5
	changes, before := 0, ' '
	for i, c := range text {
		if i > 0 && unicode.IsDigit(before) != unicode.IsDigit(c) || unicode.IsLower(before) && unicode.IsUpper(c) {
			changes++
		}
		before = c
	}
	return len(text) >= shortest && changes*longestRun >= len(text) && !strings.ContainsAny(text, " \r\n")
}
