package codex

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/hooks/internal/pretool"
)

// trustNames are Codex's names, in its trust records, for the events that sayso registers for.
var trustNames = map[string]string{pretool.Before: "pre_tool_use", pretool.After: "post_tool_use"}

// trustKey names a hook by its place in a file.
func trustKey(file, event string, group, index int) string {
	return fmt.Sprintf("%s:%s:%d:%d", file, trustNames[event], group, index)
}

// trustHash is Codex's digest of a hook: of compact JSON with sorted keys.
func trustHash(e pretool.Entry) string {
	hook := map[string]any{"type": e.Type, "command": e.Command, "timeout": e.Timeout, "async": e.Async}
	if e.OnFailure != "" {
		hook["onFailure"] = e.OnFailure
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(map[string]any{"event_name": trustNames[e.Event], "hooks": []any{hook}}) // plain values always encode
	return fmt.Sprintf("sha256:%x", sha256.Sum256(bytes.TrimSpace(text.Bytes())))
}

// retrust returns config.toml for a hooks file that went from before to after.
// It trusts sayso's own entries, and keeps the trust in other hooks that moved up.
func retrust(text, file, before, after string, own []pretool.Entry) (string, error) {
	if before == after && (len(own) == 0 || trusts(text, file, own)) {
		return text, nil
	}
	newline := "\n"
	if strings.Contains(text, "\r\n") {
		newline = "\r\n"
	}
	moves := movesOf(file, before, after)
	var records []string
	for _, entry := range own {
		key := trustKey(file, entry.Event, entry.Group, entry.Index)
		for from, to := range moves {
			if to == key {
				moves[from] = "" // the new record replaces it
			}
		}
		if _, known := moves[key]; !known {
			moves[key] = "" // left by a hook that once stood there
		}
		records = append(records, table(key)+newline+"trusted_hash = "+strconv.Quote(trustHash(entry))+newline)
	}
	kept := rekey(text, moves, newline)
	if len(own) == 0 {
		return kept, nil
	}

	if kept != "" {
		kept = strings.TrimSuffix(kept, newline) + newline + newline
	}
	kept += strings.Join(records, newline)
	if hasInlineHooks(text) || !trusts(kept, file, own) {
		return "", errors.New("sayso cannot add to its [hooks.state]; start Codex and trust the hook there")
	}
	return kept, nil
}

func table(key string) string { return "[hooks.state." + strconv.Quote(key) + "]" }

// rekey renames the tables of the hooks that moved, and drops those that moved to "".
func rekey(text string, moves map[string]string, newline string) string {
	var kept []string
	dropping := false
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		if strings.HasPrefix(trimmed, "[") {
			dropping = false
			var header config
			_, _ = toml.Decode(line, &header) // any other line names no hook
			for key := range header.Hooks.State {
				to, known := moves[key]
				if dropping = known && to == ""; known && to != key {
					line = table(to) + newline
				}
			}
			if dropping && len(kept) > 0 && kept[len(kept)-1] == newline {
				kept = kept[:len(kept)-1]
			}
		}
		if !dropping || trimmed == "" || trimmed[0] == '#' {
			kept = append(kept, line)
		}
	}
	return strings.Join(kept, "")
}

// hasInlineHooks finds a table that TOML forbids adding to, though our parser allows it.
func hasInlineHooks(text string) bool {
	return regexp.MustCompile(`(?m)^\s*(hooks|state|hooks\.state)\s*=\s*\{`).MatchString(text)
}

// trusts reports whether config.toml trusts and enables each entry of the hooks file.
func trusts(text, file string, entries []pretool.Entry) bool {
	var c config
	_, err := toml.Decode(text, &c)
	return err == nil && !slices.ContainsFunc(entries, func(e pretool.Entry) bool {
		state := c.Hooks.State[trustKey(file, e.Event, e.Group, e.Index)]
		return state.Hash != trustHash(e) || state.Enabled != nil && !*state.Enabled
	})
}

// movesOf maps the key of each hook to its new key, or to "" if it is gone.
func movesOf(file, before, after string) map[string]string {
	keysOf := func(text string) map[string][]string {
		keys := map[string][]string{}
		for event := range trustNames {
			for g, group := range gjson.Get(text, "hooks."+event).Array() {
				for i, hook := range group.Get("hooks").Array() {
					keys[event+hook.Raw] = append(keys[event+hook.Raw], trustKey(file, event, g, i))
				}
			}
		}
		return keys
	}
	moves, now := map[string]string{}, keysOf(after)
	for hook, keys := range keysOf(before) {
		for i, key := range keys {
			if moves[key] = ""; i < len(now[hook]) {
				moves[key] = now[hook][i]
			}
		}
	}
	return moves
}
