package pretool

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// document is a settings file as a tree that remembers its white space.
type document struct {
	root *hujson.Value
	layout
}

// layout is how a file is formatted, so that additions look like the rest.
type layout struct{ newline, indent string }

func layoutOf(text string) layout {
	l := layout{newline: "\n", indent: "  "}
	if strings.Contains(text, "\r\n") {
		l.newline = "\r\n"
	}
	for line := range strings.Lines(text) {
		if rest := strings.TrimLeft(line, " \t"); rest != line && strings.HasPrefix(rest, `"`) {
			l.indent = line[:len(line)-len(rest)]
			break
		}
	}
	return l
}

// margin starts a line at the given depth.
func (l layout) margin(depth int) hujson.Extra {
	return hujson.Extra(l.newline + strings.Repeat(l.indent, depth))
}

// add appends the entry, or a group that holds it alone.
func (d document) add(entry Entry) error {
	var item any = map[string][]Entry{"hooks": {entry}}
	if entry.Flat {
		item = entry
		d.member(d.root.Value.(*hujson.Object), 0, "version", hujson.Int(1))
	}
	events, ok := d.member(d.root.Value.(*hujson.Object), 0, "hooks", &hujson.Object{}).(*hujson.Object)
	if !ok {
		return fmt.Errorf("%q is not an object", "hooks")
	}
	groups, ok := d.member(events, 1, entry.Event, &hujson.Array{}).(*hujson.Array)
	if !ok {
		return fmt.Errorf("%q is not a list", "hooks."+entry.Event)
	}

	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(strings.Repeat(d.indent, 3), d.indent)
	if err := encoder.Encode(item); err != nil {
		return err
	}
	group, err := hujson.Parse(bytes.ReplaceAll(bytes.TrimSpace(text.Bytes()), []byte("\n"), []byte(d.newline)))
	group.BeforeExtra = d.margin(3)
	if len(groups.Elements) == 0 {
		groups.AfterExtra = d.margin(2)
	}
	groups.Elements = append(groups.Elements, group)
	return err
}

// member returns the value under a name, after adding the empty one if there is none.
func (d document) member(object *hujson.Object, depth int, name string, empty hujson.ValueTrimmed) hujson.ValueTrimmed {
	for _, m := range object.Members {
		if m.Name.Value.(hujson.Literal).String() == name {
			return m.Value.Value
		}
	}
	if len(object.Members) == 0 {
		object.AfterExtra = d.margin(depth)
	}
	object.Members = append(object.Members, hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: d.margin(depth + 1), Value: hujson.String(name)},
		Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: empty},
	})
	return empty
}

// remove takes out the entry, and each container that this leaves empty.
func (d document) remove(entry Entry) error {
	events := "/hooks"
	groups := events + "/" + entry.Event
	group := fmt.Sprintf("%s/%d", groups, entry.Group)
	steps := [][2]string{
		{group + "/hooks", fmt.Sprintf("%s/hooks/%d", group, entry.Index)},
		{groups, group},
		{events, groups},
		{"", events},
	}
	if entry.Flat {
		steps = steps[1:]
	}
	for _, step := range steps {
		container, item := d.root.Find(step[0]), d.root.Find(step[1])
		if item == nil {
			return fmt.Errorf("%s is not where the host expects a hook", step[1])
		}
		if left := drop(container, item.StartOffset); left > 0 {
			break
		}
	}
	return nil
}

// drop removes the value that was read at the offset, and says how many are left.
func drop(container *hujson.Value, offset int) int {
	if array, ok := container.Value.(*hujson.Array); ok {
		array.Elements = slices.DeleteFunc(array.Elements, func(v hujson.Value) bool { return v.StartOffset == offset })
		if n := len(array.Elements); n > 0 {
			array.Elements[n-1].AfterExtra = nil // anything else is written as a trailing comma
		}
		return len(array.Elements)
	}
	object := container.Value.(*hujson.Object)
	object.Members = slices.DeleteFunc(object.Members, func(m hujson.ObjectMember) bool { return m.Value.StartOffset == offset })
	if n := len(object.Members); n > 0 {
		object.Members[n-1].Value.AfterExtra = nil
	} else {
		object.AfterExtra = nil
	}
	return len(object.Members)
}
