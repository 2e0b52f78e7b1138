package effect

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/guard/place"
	"github.com/sayso-guard/sayso/guard/value"
)

var (
	topLevelBlock = lazyRegexp(`(?m)^\w+[ \t]+"?([\w-]+)"?[^\n=]*\{`)
	sensitive     = lazyRegexp(`\bsensitive\s*=\s*true\b`)
)

// isSensitiveOutput goes by the module in the working folder, and by its state if that is kept there.
func (r *run) isSensitiveOutput(name string) bool {
	if r.where != "" {
		return false
	}
	isMeant := func(output string) bool { return output == name || value.HasHole(name) }
	files, _ := r.places.Matches(r.resolve(value.Value{Text: "*.tf", Glob: true}, place.Reading))
	if slices.ContainsFunc(files, func(file string) bool {
		text, _ := r.asWritten(file)
		return declaresSensitive(text, isMeant)
	}) {
		return true
	}
	state, _ := r.examine(r.places.Join(r.cmd.Dir, "terraform.tfstate"))
	for key, output := range gjson.Get(state, "outputs").ForEach {
		if isMeant(key.Str) && output.Get("sensitive").Bool() {
			return true
		}
	}
	return false
}

// declaresSensitive takes a block to last until the next one starts.
func declaresSensitive(text string, isMeant func(output string) bool) bool {
	end := len(text)
	for _, at := range slices.Backward(topLevelBlock().FindAllStringSubmatchIndex(text, -1)) {
		if block := text[at[0]:end]; strings.HasPrefix(block, "output") && isMeant(text[at[2]:at[3]]) && sensitive().MatchString(block) {
			return true
		}
		end = at[0]
	}
	return false
}
