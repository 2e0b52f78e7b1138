package effect

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v3"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/guard/place"
	"github.com/sayso-guard/sayso/guard/value"
	"github.com/sayso-guard/sayso/internal/textfile"
)

// settingsLabel marks the files whose content rules look into.
const settingsLabel = "settings"

// isDotenv is for the file from which a host takes variables of its own.
func isDotenv(file *place.Path) bool {
	return path.Base(file.Written) == ".env" || path.Base(file.Resolved) == ".env"
}

func isLookedInto(file *place.Path) bool { return file.Is(settingsLabel) || isDotenv(file) }

// settingsChange is what a write makes of a settings file; nil when that cannot be seen.
func (r *run) settingsChange(write Effect, content value.Value) *Content {
	if !isLookedInto(write.Path) || write.Has(traitEdit) {
		return nil
	}
	if isDotenv(write.Path) {
		// Not by load, which keeps a text as part of the call. A line that is seen counts, whatever the others hold.
		if file, stored := r.storedIn(content); stored {
			content.Text, _ = textfile.Read(file.Resolved, maxDotenvBytes)
		}
	} else if content = r.load(content); !content.Known() {
		return nil
	}
	before, _ := textfile.Read(write.Path.Resolved, maxScriptBytes)
	// After an earlier write, such as opening the file, what is added stands for the whole.
	if write.Has(traitAppend) && r.written[write.Path.Resolved] == nil {
		content.Text = before + content.Text
	}
	return changeOf(write.Path, before, content.Text)
}

func (r *run) editFile(edit call.Edit) {
	e := Effect{Kind: "write", Path: r.resolve(value.Of(edit.Path), place.Writing), Traits: []string{traitEdit}}
	if isLookedInto(e.Path) && len(edit.Replacements) > 0 {
		before, _ := textfile.Read(e.Path.Resolved, maxScriptBytes)
		if after, ok := replaced(before, edit.Replacements); ok {
			e.Content = changeOf(e.Path, before, after)
		} else if isDotenv(e.Path) { // where a line lands does not matter
			after = before
			for _, replacement := range edit.Replacements {
				after += "\n" + replacement.New
			}
			e.Content = changeOf(e.Path, before, after)
		}
	}
	r.emit(e)
}

// replaced fails when a text to replace is not there, since hosts then match more loosely than we could follow.
func replaced(text string, replacements []call.Replacement) (string, bool) {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	for _, replacement := range replacements {
		old, times := strings.ReplaceAll(replacement.Old, "\r\n", "\n"), 1
		if replacement.All {
			times = -1
		}
		if found := strings.Count(text, old); found == 0 || found*len(replacement.New) > maxScriptBytes {
			return "", false
		}
		text = strings.Replace(text, old, replacement.New, times)
	}
	return text, true
}

func changeOf(file *place.Path, before, after string) *Content {
	// Either name may be a link's, and the host goes by the one that it knows.
	format := path.Ext(file.Written)
	if !slices.Contains([]string{".json", ".jsonc", ".toml", ".yml", ".yaml"}, format) {
		format = path.Ext(file.Resolved)
	}
	var change Content
	if file.Is(settingsLabel) {
		change = Content{Before: parseSettings(format, before), After: parseSettings(format, after)}
	}
	if isDotenv(file) && change.Before == nil && change.After == nil { // else settings are linked to that name
		change = Content{Before: switchedOn(before), After: switchedOn(after)}
	}
	return &change
}

// switchedOn names the variables of a .env file that are not plainly off. Their values are secrets, and stay out of the rules' input.
func switchedOn(text string) any {
	if len(text) > maxDotenvBytes {
		return nil
	}
	v := variables{written: map[string]string{}}
	v.parse(strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), ": ", "=")) // Node's dotenv takes a colon too
	maps.DeleteFunc(v.written, func(_, set string) bool {
		return slices.Contains([]string{"", "0", "false", "no", "off"}, strings.ToLower(set))
	})
	return list(slices.Sorted(maps.Keys(v.written)))
}

// maxSettingsNesting keeps the parsers, which recurse, far from the end of the stack.
const maxSettingsNesting = 10_000

// parseSettings returns plain JSON values, or nil for text that does not parse.
func parseSettings(format, text string) any {
	text = strings.TrimPrefix(text, "\uFEFF")
	if len(text) > maxScriptBytes || strings.Count(text, "[")+strings.Count(text, "{") > maxSettingsNesting {
		return nil
	}
	var parsed any
	var data []byte
	var err error
	switch format {
	case ".toml":
		_, err = toml.Decode(text, &parsed)
	case ".yml", ".yaml":
		err = yaml.Unmarshal([]byte(text), &parsed)
	default:
		data, err = hujson.Standardize([]byte(text))
	}
	if err == nil && data == nil {
		data, err = json.Marshal(parsed)
	}
	var plain any
	if err != nil || json.Unmarshal(data, &plain) != nil {
		return nil
	}
	return plain
}
