package mask

import (
	"encoding/base64"
	"strings"

	"github.com/tidwall/gjson"
)

// opaqueIn returns what is secret in a value whatever it is called: all of it, or a random part of an address or a pair.
func opaqueIn(name, text string) (secrets []Secret) {
	if isPublic(name) || isEncrypted(text) || isObjectID(text) || isFirebaseSetting(Secret{name, text}) || strings.Contains(text, "sha256:") ||
		endsIn(name, identifiers) && !strings.HasSuffix(strings.ToLower(name), "key_id") || strings.Contains(name, "certificate") {
		return nil
	}
	if isOpaque(text) || isUUID(text) && !isCommon(text) || len(Decoded(Secret{name, text})) > 0 {
		return []Secret{{name, text}}
	}
	if strings.Contains(text, ":") && !strings.Contains(text, " ") {
		for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(":/?&=@#,;", r) }) {
			if isOpaque(part) && all(part, isWord) {
				secrets = append(secrets, Secret{name, part})
			}
		}
	}
	return secrets
}

func isOpaque(text string) bool {
	isChopped := count(text, func(c byte) bool { return in(c, "-_./") })*6 > len(text) && !looksGenerated(text) // as a model's name is
	return len(text) >= shortestOpaque && !isCommon(text) && !strings.ContainsAny(text, ": ") && !isPath(text) && !isChopped &&
		(isRandom(text) || len(text) >= shortestRandom && all(text, isHex))
}

func isHex(c byte) bool { return isDigit(c) || 'a' <= c|32 && c|32 <= 'f' }

func isUUID(text string) bool {
	return len(text) == 36 && count(text, isHex) == 32 && strings.Count(text, "-") == 4 && text[8] == '-'
}

// isEncrypted reports whether SOPS or dotenvx has made a value safe to publish.
func isEncrypted(text string) bool {
	return strings.HasPrefix(text, sopsMark) || strings.HasPrefix(text, "encrypted:")
}

const sopsMark = "ENC[AES256_GCM,"

// HoldsCiphertext knows the files of SOPS, Ansible Vault, Sealed Secrets and dotenvx, which are made to be committed.
func HoldsCiphertext(text string) bool {
	return containsAny(text, sopsMark, "encryptedData:", "$ANSIBLE_VAULT;", "DOTENV_PUBLIC_KEY")
}

// inTerraformState adds the outputs that are marked sensitive. Looks say nothing there, since it is full of ids.
func inTerraformState(text string) []Secret {
	secrets := inSettings(text, false)
	for name, output := range gjson.Get(text, "outputs").ForEach {
		if output.Get("sensitive").Bool() {
			eachString(name.Str, output.Get("value"), 0, func(_, v string) {
				if !isCommon(v) && !strings.Contains(v, "\n") {
					secrets = append(secrets, Secret{name.Str, v})
				}
			})
		}
	}
	return secrets
}

// Decoded returns the secrets in a value that is text in base64, as those of a Kubernetes Secret are.
func Decoded(s Secret) []Secret {
	data, err := base64.StdEncoding.Strict().DecodeString(s.Value)
	text := strings.TrimSpace(string(data))
	if err != nil || !all(text, func(c byte) bool { return ' ' <= c && c <= '~' || c == '\n' }) {
		return nil
	}
	secrets := InVariable(s.Name, text)
	if len(secrets) == 0 && isUnlikeWords(text) && !isCommon(text) && !strings.Contains(text, "://") {
		return []Secret{{s.Name, text}}
	}
	return secrets
}
