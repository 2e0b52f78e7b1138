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
	if len(text) < shortestValue {
		return nil
	}
	hint := hintOf(name)
	if lower := strings.ToLower(name); strings.HasSuffix(lower, "_dsn") || strings.HasSuffix(lower, "access_key_id") {
		hint = weak
	}
	isAddress := strings.Contains(head(text), "://")
	if (hint == strong || hint == weak && looksGenerated(text) && !isPublic(name)) && !isAddress && !isPath(text) && !isExpansion(text) && !strings.Contains(text, "-----BEGIN") {
		secrets = append(secrets, Secret{name, text})
	}
	for _, c := range scan(text) {
		if !isPublic(name) && (c.Kind != random || hint != none || isAddress) {
			secrets = append(secrets, Secret{name, text[c.Start:c.End]})
		}
	}
	return slices.DeleteFunc(secrets, func(s Secret) bool { return isCommon(s.Value) })
}

// InSecretFile returns the secrets in a file that is meant to hold some: a .env file, JSON, YAML, TOML, a key.
// Values such as ports, hosts and modes are left out.
func InSecretFile(text string) (secrets []Secret) {
	if trimmed := strings.TrimSpace(text); strings.HasPrefix(trimmed, "{") && gjson.Valid(trimmed) {
		return inJSON("", gjson.Parse(trimmed), 0)
	} else if !strings.ContainsAny(strings.TrimRight(trimmed, "="), "=: \n") && !isCommon(trimmed) {
		return []Secret{{Value: trimmed}} // the file is one key
	}
	for line := range strings.Lines(text) {
		name, values, isAssigned := readSetting(line)
		for _, v := range values {
			secrets = append(secrets, InVariable(name, v)...)
			if isAssigned && isOpaque(v) && !isPublic(name) {
				secrets = append(secrets, Secret{name, v})
			}
		}
	}
	for _, c := range scan(text) {
		if v := text[c.Start:c.End]; c.Kind == PrivateKey && len(v) >= shortestValue || c.Kind == Named && c.quoted && !isCommon(v) {
			secrets = append(secrets, Secret{c.Name, v})
		} else if c.Kind != random && c.Kind != Named && !c.Example && !isCommon(v) && !isPublic(nameBefore(text, c.Start)) {
			secrets = append(secrets, Secret{c.Name, v})
		}
	}
	return secrets
}

func nameBefore(text string, at int) string {
	before := text[max(at-sample, 0):at]
	name, _, _ := readSetting(before[strings.LastIndexByte(before, '\n')+1:])
	return name
}

func inJSON(name string, v gjson.Result, depth int) (secrets []Secret) {
	const deepest = 32
	if v.Type == gjson.String {
		return InVariable(name, v.Str)
	}
	for key, item := range v.ForEach {
		if v.Type == gjson.JSON && depth < deepest {
			within := key.Str
			if within == "" || within == "value" { // an item of a list, or an output of Terraform's
				within = name
			}
			secrets = append(secrets, inJSON(within, item, depth+1)...)
		}
	}
	return secrets
}

// readSetting reads NAME=value or "name: value", also one that is commented out.
// Readers differ on comments and escapes, so it returns each value that the line could mean.
func readSetting(line string) (name string, values []string, isAssigned bool) {
	line = strings.TrimPrefix(strings.TrimLeft(strings.TrimSpace(line), "#-/ \t"), "export ")
	sign := strings.IndexAny(line, "=:")
	if sign < 0 {
		return "", nil, false
	}
	name, isAssigned = strings.Trim(line[:sign], "\"' \t"), line[sign] == '='
	text := strings.TrimSpace(line[sign+1:])
	if !all(name, func(c byte) bool { return isWord(c) || c == '.' }) || text == "" {
		return name, nil, false
	}
	if quote := text[0]; in(quote, "\"'`") {
		end := 1
		for ; end < len(text) && text[end] != quote; end++ {
			if text[end] == '\\' && quote == '"' {
				end++
			}
		}
		written := text[1:min(end, len(text))]
		return name, slices.Compact([]string{unescaper.Replace(written), written}), isAssigned
	}
	text, _, _ = strings.Cut(text, " #")
	beforeHash, _, _ := strings.Cut(text, "#")
	return name, slices.Compact([]string{strings.TrimSpace(text), strings.TrimSpace(beforeHash)}), isAssigned
}

var unescaper = strings.NewReplacer(`\n`, "\n", `\"`, `"`, `\\`, `\`, `\$`, `$`)

// isOpaque reports whether a value is a secret whatever it is called.
func isOpaque(text string) bool {
	const shortest = 20
	isHex := func(c byte) bool { return isDigit(c) || 'a' <= c|32 && c|32 <= 'f' }
	return len(text) >= shortest && !isCommon(text) && !strings.ContainsAny(text, ": ") && !isPath(text) &&
		(isRandom(text) || len(text) >= shortestRandom && all(text, isHex))
}

// isPublic reports whether a name says that its value is no secret, however random it looks.
func isPublic(name string) bool {
	name = strings.ToLower(name)
	if hintOf(name) == strong || strings.HasSuffix(name, "key_id") {
		return false
	}
	return slices.ContainsFunc([]string{"public", "publishable", "site_key"}, func(part string) bool { return strings.Contains(name, part) }) ||
		slices.ContainsFunc([]string{"_id", "_sid", "_sha", "_commit", "_revision", "_version", "_address", "signature"}, func(end string) bool { return strings.HasSuffix(name, end) })
}
