package dsh

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/sayso-guard/sayso/hooks"
)

// patchFile is a list of changes to DSH's plugins. The one in DSH's home applies to every profile.
const patchFile = "cordis.patch.yml"

const (
	rowID = "sayso"
	// row is one line, so that adding and removing it leaves every other byte alone.
	row = `- insert: [{ id: ` + rowID + `, name: "` + scope + "/" + name + `" }] # added by sayso`
)

// patches returns the items of a patch file. Nodes, unlike values, take DSH's "!!js" tags as they are.
func patches(text string) ([]*yaml.Node, error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil || len(document.Content) == 0 {
		return nil, err
	}
	if document.Content[0].Kind != yaml.SequenceNode {
		return nil, errors.New("it does not hold a YAML list")
	}
	return document.Content[0].Content, nil
}

func field(mapping *yaml.Node, key string) *yaml.Node {
	for i := 0; mapping.Kind == yaml.MappingNode && i+1 < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return mapping.Content[i+1]
		}
	}
	return &yaml.Node{}
}

func isOurs(row *yaml.Node) bool { return field(row, "id").Value == rowID }

func inserts(patch *yaml.Node) bool {
	return slices.ContainsFunc(field(patch, "insert").Content, isOurs)
}

func register(text string) (string, error) {
	before, err := patches(text)
	if err != nil || slices.ContainsFunc(before, inserts) {
		return text, err
	}
	newline, indent := "\n", ""
	if strings.Contains(text, "\r\n") {
		newline = "\r\n"
	}
	lines := slices.Collect(strings.Lines(text))
	if len(before) == 0 {
		lines = slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "[]") })
	} else if at := slices.IndexFunc(lines, startsItem); at >= 0 {
		indent = lines[at][:strings.IndexByte(lines[at], '-')]
	}
	text = strings.Join(lines, "")
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += newline
	}
	text += indent + row + newline
	if after, err := patches(text); err != nil || len(after) != len(before)+1 || !inserts(after[len(before)]) || len(before) == 0 && slices.ContainsFunc(lines, startsItem) {
		return "", errors.New(`a line cannot be added to its list; start each item on a new line with "- "`)
	}
	return text, nil
}

func startsItem(line string) bool { return slices.Index(strings.Fields(line), "-") == 0 }

// unregister takes out the lines of the item that inserts the row, even if a formatter has wrapped them.
func unregister(text string) (string, error) {
	before, err := patches(text)
	at := slices.IndexFunc(before, inserts)
	if at < 0 {
		return text, err
	}
	lines := slices.Collect(strings.Lines(text))
	first := min(before[at].Line-1, len(lines)-1) // YAML knows more line ends than "\n"
	for end := first + 1; end <= min(first+maxRowLines, len(lines)) && len(field(before[at], "insert").Content) == 1; end++ {
		rest := strings.Join(slices.Concat(lines[:first], lines[end:]), "")
		after, err := patches(rest)
		if err != nil || !slices.EqualFunc(after, slices.Concat(before[:at], before[at+1:]), same) {
			continue
		}
		if len(after) == 0 && rest != "" {
			rest += "[]\n" // DSH does not start with a file that holds no list
		}
		return rest, nil
	}
	return "", errors.New(`it has been rearranged; delete the row with "id: ` + rowID + `" by hand`)
}

const maxRowLines = 10

func same(a, b *yaml.Node) bool {
	return a.Kind == b.Kind && a.Value == b.Value && slices.EqualFunc(a.Content, b.Content, same)
}

// obstacles finds what disables the row, and packages that a profile would load in the place of ours.
func obstacles(health *hooks.Health, hostDir, _ string) {
	file := filepath.Join(hostDir, patchFile)
	text, _ := hooks.ReadFile(file) // a file that cannot be read is reported already
	items, _ := patches(text)
	for _, item := range items {
		for _, row := range append([]*yaml.Node{item}, field(item, "insert").Content...) {
			if disabled := field(row, "disabled").Value; isOurs(row) && disabled != "" && disabled != "false" {
				health.Report(file+" disables the plugin", `remove "disabled" from the row with "id: `+rowID+`"`)
			}
			if loads := field(row, "name").Value; isOurs(row) && loads != "" && loads != scope+"/"+name {
				health.Report(file+" loads another package under sayso's id", "run `sayso uninstall dsh`, then `sayso install dsh`")
			}
		}
	}
	profiles := filepath.Join(hostDir, "profiles")
	copies, _ := fs.Glob(os.DirFS(profiles), "*/node_modules/"+scope+"/"+name) // the pattern is well formed
	for _, found := range copies {
		profile, _, _ := strings.Cut(found, "/")
		if !sameFile(filepath.Join(profiles, found), filepath.Join(profiles, "node_modules", scope, name)) {
			health.Report("the profile "+profile+" loads its own copy of the plugin", "run `dsh plugin --profile "+profile+" remove "+scope+"/"+name+"`")
		}
	}
}

func sameFile(a, b string) bool {
	first, _ := os.Stat(a) // what is missing equals nothing
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}
