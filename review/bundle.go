package review

import (
	"cmp"
	"errors"
	"io"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Bundle is the patch with which a DSH plugin changes the list of DSH's plugins.
type Bundle struct {
	Path    string `json:"path"`
	Outside bool   `json:"outside,omitempty"` // the path leaves the package
	Missing bool   `json:"missing,omitempty"`
	Invalid string `json:"invalid,omitempty"`

	Loads   []string `json:"loads,omitempty"`   // the modules of the rows that it inserts
	Changes []string `json:"changes,omitempty"` // the ids of other rows that it alters or adds to
	Code    []string `json:"-"`                 // its "!!js" expressions
}

func readBundle(tree *Tree, name string) *Bundle {
	b := &Bundle{Path: name, Outside: !filepath.IsLocal(name)}
	file, found := tree.File(name)
	if b.Missing = !found && !b.Outside; found {
		if err := b.parse(file.text()); err != nil {
			b.Invalid = err.Error()
		}
	}
	return b
}

func (b *Bundle) parse(text string) error {
	var document yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	if err := decoder.Decode(&document); err != nil {
		return err
	}
	if !errors.Is(decoder.Decode(&yaml.Node{}), io.EOF) {
		return errors.New("it holds more than one document")
	}
	b.findCode(&document)
	var patches []struct {
		ID     string
		Insert []struct{ Name string }
	}
	if document.Decode(&patches) != nil || len(patches) == 0 {
		return errors.New("it is not a list of patches")
	}
	for _, patch := range patches {
		if patch.ID != "" {
			b.Changes = append(b.Changes, patch.ID)
		}
		for _, row := range patch.Insert {
			b.Loads = append(b.Loads, row.Name)
		}
	}
	return nil
}

func (b *Bundle) findCode(node *yaml.Node) {
	if strings.HasSuffix(node.Tag, "js") {
		b.Code = append(b.Code, node.Value)
	}
	for i, inner := range node.Content {
		// DSH turns the tag into {__jsExpr: code}, and also evaluates that form when it is written directly.
		if node.Kind == yaml.MappingNode && i%2 == 1 && scalarValue(node.Content[i-1]) == "__jsExpr" {
			b.Code = append(b.Code, scalarValue(inner))
		}
		b.findCode(inner)
	}
}

func scalarValue(node *yaml.Node) string { return cmp.Or(node.Alias, node).Value }
