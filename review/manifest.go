package review

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/advice/skills"
	"github.com/sayso-guard/sayso/internal/textfile"
)

// The kinds of package.
const (
	DSHPlugin    = "dsh-plugin"
	PiPackage    = "pi-package"
	ClaudePlugin = "claude-plugin"
	Skill        = "skill"
	looseCode    = "code"
)

const (
	packageFile = "package.json"
	claudeFile  = ".claude-plugin/plugin.json"
	skillFile   = "SKILL.md"
)

// Manifest is what a package says about itself.
type Manifest struct {
	Kinds       []string `json:"kinds"` // one package can serve several hosts
	Name        string   `json:"name"`
	Version     string   `json:"version,omitempty"`
	Description string   `json:"description,omitempty"`
	License     string   `json:"license,omitempty"`

	// From package.json.
	Package      string            `json:"package,omitempty"` // the name under which it is installed
	Scripts      map[string]string `json:"scripts,omitempty"`
	Dependencies map[string]string `json:"dependencies,omitempty"` // those that an install would download
	Peers        map[string]string `json:"peers,omitempty"`        // peerDependencies and engines
	Entries      []string          `json:"entries,omitempty"`      // the entry points of every package.json in the tree

	Bundle *Bundle           `json:"bundle,omitempty"`
	Faults map[string]string `json:"faults,omitempty"` // why a manifest cannot be read, by its path

	namesCommands bool // plugin.json has "commands", so any Markdown file may be a command
}

func readManifest(tree *Tree) Manifest {
	m := Manifest{Kinds: []string{}, Faults: map[string]string{}}
	if tree.loose {
		m.Kinds = append(m.Kinds, looseCode)
	}
	npm := m.document(tree, packageFile)
	m.describe(npm)
	m.readPackage(tree, npm)
	if patch := npm.Get("dsh.bundle.patch"); patch.Exists() {
		m.Kinds, m.Bundle = append(m.Kinds, DSHPlugin), readBundle(tree, patch.String())
	}
	if npm.Get("pi").IsObject() || slices.Contains(allStrings(npm.Get("keywords")), "pi-package") {
		m.Kinds = append(m.Kinds, PiPackage)
	}
	// Claude Code starts a plugin's hooks and servers even if it has no manifest.
	if slices.ContainsFunc([]string{claudeFile, ".claude-plugin/marketplace.json", "hooks/hooks.json", ".mcp.json", ".lsp.json"}, tree.has) {
		m.Kinds = append(m.Kinds, ClaudePlugin)
		claude := m.document(tree, claudeFile)
		m.describe(claude)
		m.namesCommands = claude.Get("commands").Exists()
	}
	if file, found := tree.File(skillFile); found {
		m.Kinds = append(m.Kinds, Skill)
		if skill, _, err := skills.Parse("skill/"+skillFile, file.text()); err != nil {
			m.Faults[skillFile] = err.Error()
		} else {
			m.Name, m.Description = cmp.Or(m.Name, skill.Name), cmp.Or(m.Description, skill.Description)
		}
	}
	return m
}

// document reads a JSON file, which may be missing.
func (m *Manifest) document(tree *Tree, name string) gjson.Result {
	file, found := tree.File(name)
	if !found {
		return gjson.Result{}
	}
	document, err := file.document()
	if err != nil {
		m.Faults[name] = err.Error()
	}
	return document
}

func (m *Manifest) describe(document gjson.Result) {
	for key, field := range map[string]*string{"name": &m.Name, "version": &m.Version, "description": &m.Description, "license": &m.License} {
		*field = cmp.Or(*field, document.Get(key).Str)
	}
}

func (m *Manifest) readPackage(tree *Tree, npm gjson.Result) {
	m.Package, m.Scripts = npm.Get("name").Str, stringMap(npm, "scripts")
	m.Peers = stringMap(npm, "peerDependencies", "engines")
	m.Dependencies = stringMap(npm, "dependencies", "optionalDependencies")
	bundled := allStrings(npm.Get("[bundleDependencies,bundledDependencies]"))
	maps.DeleteFunc(m.Dependencies, func(name, _ string) bool {
		return tree.has(path.Join("node_modules", name, packageFile)) && slices.Contains(bundled, name)
	})
	for _, file := range tree.Files {
		if path.Base(file.Path) == packageFile {
			document, _ := file.document() // Node cannot load an invalid one either
			m.Entries = append(m.Entries, allStrings(document.Get("[main,exports,imports,pi.extensions]"))...)
		}
	}
}

// stringMap merges the objects under the keys into one map.
func stringMap(document gjson.Result, keys ...string) map[string]string {
	joined := map[string]string{}
	for _, key := range keys {
		for name, text := range document.Get(key).Map() {
			joined[name] = text.String()
		}
	}
	return joined
}

// allStrings returns the strings in a value, at any depth.
func allStrings(value gjson.Result) []string {
	if value.Type == gjson.String {
		return []string{value.Str}
	}
	var all []string
	if value.Type == gjson.JSON {
		for _, inner := range value.ForEach {
			all = append(all, allStrings(inner)...)
		}
	}
	return all
}

func (f File) text() string {
	text, _ := textfile.Decode(f.Data) // invalid bytes are replaced
	return strings.ReplaceAll(text, "\r\n", "\n")
}

const maxNesting = 64

// document reads JSON as the hosts do: of two equal keys, the last counts.
func (f File) document() (gjson.Result, error) {
	var value any
	if err := json.Unmarshal([]byte(f.text()), &value); err != nil {
		return gjson.Result{}, fmt.Errorf("it is not JSON: %w", err)
	}
	if depth(value) > maxNesting {
		return gjson.Result{}, fmt.Errorf("it is nested over %d deep", maxNesting)
	}
	data, err := json.Marshal(value)
	return gjson.ParseBytes(data), err
}

func depth(value any) (deepest int) {
	inner, _ := value.([]any)
	if object, ok := value.(map[string]any); ok {
		inner = slices.Collect(maps.Values(object))
	}
	for _, item := range inner {
		deepest = max(deepest, 1+depth(item))
	}
	return deepest
}
