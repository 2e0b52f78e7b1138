package effect

import (
	"encoding/base64"
	"path"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/leak"
	"github.com/sayso-guard/sayso/guard/program"
	"github.com/sayso-guard/sayso/guard/value"
)

// same is the command's input, unchanged.
func (r *run) same() value.Value {
	if len(r.input) == 0 {
		return value.From()
	}
	return r.join(r.input, "")
}

// derived is something that the command made from its input.
func (r *run) derived() value.Value {
	if r.filtered {
		return value.From(value.Sources(r.input...)...)
	}
	return value.From(value.Sources(r.input...)...).Through("program", r.name)
}

// filters notes that only part of the input goes on, for rules to weigh.
func (r *run) filters(c *program.Clause) {
	if c.As == "field" {
		if fields := texts(r.in.Targets(c)); len(fields) > 0 {
			r.narrow(func(text *leak.Text, _ value.Source, positions []int) []int { return text.Within(positions, fields) })
		}
		return
	}
	step := append([]string{c.As}, texts(r.in.Targets(c))...)
	for i, v := range r.input {
		r.input[i] = v.Through(step...)
	}
}

// yields adds a source of the kind that the clause names to the command's input.
func (r *run) yields(c *program.Clause) {
	names := []string{r.name}
	if c.On != nil {
		names = texts(r.in.Targets(c))
	}
	kind := value.SourceKind(c.As)
	if c.As == "sensitive-output" {
		kind, names = "secret", slices.DeleteFunc(names, func(name string) bool { return !r.isSensitiveOutput(name) })
	}
	for _, name := range names {
		r.input = append(r.input, value.From(value.Source{Kind: kind, Name: name}))
	}
}

// prints says what the command's output is. The first clause to say so counts.
func (r *run) prints(c *program.Clause) {
	if r.printed != nil {
		return
	}
	switch c.As {
	case "same":
		r.printed = []value.Value{r.same()}
	case "summary":
		r.printed = []value.Value{value.From()}
	case "number":
		r.printed = []value.Value{value.Of(value.Name)}
	case "derived":
		r.printed = []value.Value{value.From(value.Sources(r.in.Targets(c)...)...)}
	case "nothing":
		r.printed = []value.Value{{}}
	case "base64":
		r.input = append(r.input, r.in.Targets(c)...)
		r.printed = []value.Value{r.decoded()}
	case "temporary":
		r.printed = []value.Value{r.temporary(c)}
	case "repository":
		if top, ok := r.places.Repository(r.cmd.Dir); ok {
			r.printed = []value.Value{value.Of(top)}
		}
	default:
		for _, word := range r.in.Targets(c) {
			r.printed = append(r.printed, r.printedPath(c.As, word))
		}
	}
}

func (r *run) printedPath(as string, word value.Value) value.Value {
	switch as {
	case "absolute":
		return word.With(r.places.Join(r.cmd.Dir, word.Text))
	case "program":
		return word.With(value.Unknown + "/bin/" + word.Text)
	case "dirname":
		if !strings.Contains(word.Text, "/") && strings.Contains(word.Text, value.Unknown) {
			return word.With(value.Unknown)
		}
		return word.With(path.Dir(word.Text))
	case "basename":
		if word.Glob || !word.Known() {
			return value.Value{Text: value.Name, Sources: word.Sources}
		}
		return word.With(path.Base(word.Text))
	default:
		return word
	}
}

// temporary makes a name from the clause's template, in its folder if it has one.
func (r *run) temporary(c *program.Clause) value.Value {
	made := value.Join(r.in.Targets(c), "")
	made.Text = strings.TrimRight(made.Text, "X") + value.Name
	if folders := slices.DeleteFunc(r.in.Select(c.To), func(v value.Value) bool { return v.Text == "" }); len(folders) > 0 {
		made.Text = folders[0].Text + "/" + made.Text
	}
	r.writeFile(made, value.Value{}, []string{traitFolder})
	return made
}

// decoded is the input decoded where it is known, so that hard rules see through it.
func (r *run) decoded() value.Value {
	input := r.same()
	output := value.From(append(slices.Clip(input.Sources), value.Source{Kind: value.Decoded, Name: r.name})...)
	standard := strings.NewReplacer("-", "+", "_", "/", "=", "").Replace(input.Text)
	if data, err := base64.RawStdEncoding.DecodeString(standard); err == nil {
		output.Text = string(data)
	}
	return output.Through("program", r.name)
}
