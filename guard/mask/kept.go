package mask

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Secret is a value from a place where secrets are kept, with the name that it has there, if any.
type Secret struct{ Name, Value string }

// InVariable returns the secrets that a variable or field holds: its whole value if its name
// says so, and any password, token or line of a key within it. Short and common values are left out.
func InVariable(name, text string) (secrets []Secret) {
	if len(text) < shortestValue || isEncrypted(text) || isFirebaseSetting(Secret{name, text}) {
		return nil
	}
	hint := hintOfSetting(name, text)
	isAddress := strings.Contains(head(text), "://")
	if (hint == strong || hint == weak && looksGenerated(text) && !isPublic(name)) && !isAddress && !isPath(text) && !isExpansion(text) && !strings.Contains(text, "-----BEGIN") {
		secrets = append(secrets, Secret{name, text})
	}
	for _, c := range scan(text) {
		if !isPublic(name) && (c.Kind != random || hint != none || isAddress) {
			secrets = append(secrets, Secret{name, text[c.Start:c.End]})
		}
	}
	secrets = append(secrets, Secret{name, passwordInDSN(text)})
	accounts := accountsIn("", text)
	return slices.DeleteFunc(secrets, func(s Secret) bool { return isCommon(s.Value) || slices.Contains(accounts, s.Value) })
}

// InEnvironment is [InVariable] for a variable of a process, where looking random counts too.
// Paths, sessions and commits look so as well, and are in much of the output.
func InEnvironment(name, text string) []Secret {
	const commitID = 40
	if len(text) < shortestOpaque || isPath(text) || text[0] == '/' && !all(text, isBase64) || isUUID(text) || len(text) == commitID && all(text, isHex) {
		return InVariable(name, text)
	}
	return append(InVariable(name, text), opaqueIn(name, text)...)
}

// InSecretFile returns the secrets in a file that is meant to hold some: a .env file, JSON, YAML, TOML, a key, a .netrc.
// Values such as ports, hosts and modes are left out.
func InSecretFile(text string) []Secret {
	if trimmed := strings.TrimSpace(text); !strings.ContainsAny(strings.TrimRight(trimmed, "="), "=: \n") && !isCommon(trimmed) {
		return []Secret{{Value: trimmed}} // the file is one key
	}
	if strings.Contains(text, `"terraform_version"`) {
		return inTerraformState(text)
	}
	return append(inSettings(text, !HoldsCiphertext(text)), inLogins(text)...)
}

// InConfidentialFile is [InSecretFile] for one that may be a bare password, with any signs in it.
func InConfidentialFile(text string) []Secret {
	secrets := InSecretFile(text)
	if line := strings.TrimSpace(text); len(secrets) == 0 && !strings.Contains(line, "\n") && !isCommon(line) {
		return []Secret{{Value: line}}
	}
	return secrets
}

// Likeliest narrows the secrets of a file that seldom holds one to those that look the part. Tokens are left to [Issued].
func Likeliest(secrets []Secret) []Secret {
	return slices.DeleteFunc(secrets, func(s Secret) bool { return !isUnlikeWords(s.Value) || looksMadeUp(s.Value) || issued(s.Value) != nil })
}

// InConfiguration returns the secrets in a file of settings that may hold some. There, looking random is not enough.
func InConfiguration(text string) []Secret { return inSettings(text, false) }

func inSettings(text string, byLooks bool) (secrets []Secret) {
	accounts := map[string]bool{}
	add := func(name, v string) {
		secrets = append(secrets, InVariable(name, v)...)
		if byLooks {
			secrets = append(secrets, opaqueIn(name, v)...)
		}
		for _, account := range accountsIn(name, v) {
			accounts[account] = true
		}
	}
	if trimmed := strings.TrimSpace(text); strings.HasPrefix(trimmed, "{") && gjson.Valid(trimmed) {
		eachString("", gjson.Parse(trimmed), 0, add)
	} else {
		block := "" // the name of a YAML field whose value starts on the next line
		for line := range strings.Lines(text) {
			name, values := readSetting(line)
			if first := strings.TrimSpace(line); block != "" && isBlank(line[0]) && !strings.Contains(first, " ") && !strings.HasSuffix(first, ":") && (values == nil || values[0] == "=") {
				add(block, first)
			}
			if block = ""; values != nil && slices.Contains([]string{"|", "|-", ">", ">-"}, values[0]) {
				block = name
			}
			for _, v := range values {
				add(name, v)
			}
		}
		secrets = append(secrets, InCode(text)...)
	}
	return slices.DeleteFunc(secrets, func(s Secret) bool { return accounts[s.Value] })
}

// InCode returns the secrets that are not written as one setting a line. Most of what has no quotes is an expression there.
func InCode(text string) (secrets []Secret) {
	for _, c := range scan(text) {
		v, isSecret := text[c.Start:c.End], false
		switch c.Kind {
		case PrivateKey:
			isSecret = len(v) >= shortestValue
		case Named:
			endsLine := c.End == len(text) || in(text[c.End], "\r\n")
			isSecret = (c.quoted || endsLine && isLiteralSecret(v, false) && !isPublic(c.Name)) && !isCommon(v) && !isNameOfSomething(c.Name, v)
		case Token, URLPassword:
			isSecret = !c.Example && !isCommon(v) && !isPublic(nameBefore(text, c.Start))
		case random:
		}
		if isSecret {
			secrets = append(secrets, Secret{c.Name, v})
		}
	}
	return secrets
}

func nameBefore(text string, at int) string {
	before := text[max(at-sample, 0):at]
	name, _ := readSetting(before[strings.LastIndexByte(before, '\n')+1:])
	return name
}

func eachString(name string, v gjson.Result, depth int, visit func(name, text string)) {
	const deepest = 32
	if v.Type == gjson.String {
		visit(name, v.Str)
		return
	}
	for key, item := range v.ForEach {
		if v.Type == gjson.JSON && depth < deepest {
			within := key.Str
			if within == "" || within == "value" { // an item of a list, or an output of Terraform's
				within = name
			}
			eachString(within, item, depth+1, visit)
		}
	}
}

// readSetting reads NAME=value or "name: value", also one that is commented out.
// Readers differ on comments and escapes, so it returns each value that the line could mean.
func readSetting(line string) (name string, values []string) {
	line = strings.TrimPrefix(strings.TrimLeft(strings.TrimSpace(line), "#-/ \t"), "export ")
	if registry, setting, found := strings.Cut(line, "/:_"); found && !strings.Contains(registry, "=") { // as in .npmrc
		line = "_" + setting
	}
	sign := strings.IndexAny(line, "=:")
	if sign < 0 {
		return "", nil
	}
	name = strings.Trim(line[:sign], "\"' \t")
	text := strings.TrimSpace(line[sign+1:])
	if !all(name, func(c byte) bool { return isWord(c) || c == '.' }) || text == "" {
		return name, nil
	}
	if quote := text[0]; in(quote, "\"'`") {
		end := 1
		for ; end < len(text) && text[end] != quote; end++ {
			if text[end] == '\\' && quote == '"' {
				end++
			}
		}
		written := text[1:min(end, len(text))]
		return name, slices.Compact([]string{unescaper.Replace(written), written})
	}
	text, _, _ = strings.Cut(text, " #")
	beforeHash, _, _ := strings.Cut(text, "#")
	return name, slices.Compact([]string{strings.TrimSpace(text), strings.TrimSpace(beforeHash)})
}

var unescaper = strings.NewReplacer(`\n`, "\n", `\"`, `"`, `\\`, `\`, `\$`, `$`)
