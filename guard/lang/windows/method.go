package windows

import (
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/lang"
	"github.com/sayso-guard/sayso/guard/value"
)

// method evaluates the call of a .NET method.
func (r *reader) method(n *node) choice {
	parts := r.all(n.kids)
	target, args := parts[0], slices.Concat(parts[2:]...)
	name := strings.ToLower(parts[1][0].Text)
	if len(parts[1]) > 1 || value.HasHole(name) {
		return r.report(lang.Call{Name: value.Unknown, Text: n.source})
	}
	if n.text == "::" {
		owner := value.Unknown
		if n.kids[0].kind == typeName {
			owner = n.kids[0].text
		}
		name = owner + "::" + name
		if owner == "array" {
			r.change(args, nil)
		}
	}
	if name == "foreach" || name == "where" {
		if output := r.runBlocksIn(args, target); name == "foreach" && len(args) == 1 && args[0].sort == aBlock {
			return output
		} else if name == "where" {
			return target.loose()
		}
	}
	output := r.runBlocksIn(slices.Concat(target, args), choice{unknown(args...)})
	var results choice
	for _, objects := range combinations(maxCalls, parts) {
		results = results.or(r.invokeMethod(n, name, objects[0], objects[2:])...)
	}
	return results.followedBy(output)
}

func (r *reader) invokeMethod(n *node, name string, target object, args []object) choice {
	if result, isPure := r.pureMethod(name, target, args); isPure {
		return choice{result}
	}
	call := lang.Call{Name: name, Text: n.source}
	for _, arg := range args {
		call.Args = append(call.Args, lang.Arg{Value: pathLike(arg.asString())})
	}
	if name == "environment::setenvironmentvariable" && len(args) > 1 {
		r.setNamed("env:", choice{args[0]}, choice{args[1]})
		if len(args) == 2 || strings.EqualFold(args[2].Text, "process") {
			return nothing()
		}
	}
	if n.text == "::" {
		return r.reportIn(r.start, call) // .NET knows nothing of Set-Location
	}
	if target.sort == anArray || target.sort == aTable {
		r.change(choice{target}, args)
	}
	call.Name = "." + name
	results := nothing()
	for _, item := range target.flat() {
		call.Receiver = item.Value
		results = results.followedBy(r.reportIn(r.start, call))
	}
	return results
}

// pureMethod returns what a method of strings or paths makes.
func (r *reader) pureMethod(name string, target object, args []object) (result object, isPure bool) {
	isText := target.sort == aString && target.Known() && !target.Glob && !target.some
	switch name {
	case "io.path::gettemppath":
		return text(r.inherited("env:temp").Text + "/"), true
	case "io.path::gettempfilename":
		return text(r.inherited("env:temp").Text + "/" + value.Name), true
	case "io.path::combine":
		joined := value.Value{}
		for _, arg := range args {
			part := arg.asString()
			if part.Text = slashed(part.Text); joined.Text == "" || isAbsolute(part.Text) {
				joined = part
			} else {
				joined = value.Join([]value.Value{joined, part}, "/")
			}
		}
		return object{Value: joined}, true
	case "guid::newguid", "io.path::getrandomfilename":
		return text(value.Name), true
	case "tostring":
		if target.Text == value.Name || args == nil && target.sort <= aFile {
			return object{Value: target.Value, some: target.some}, true
		}
	case "contains", "containskey", "startswith", "endswith", "indexof", "equals", "string::isnullorempty", "string::isnullorwhitespace":
		return anyNumber(), true
	case "trim", "trimend", "trimstart", "tolower", "toupper", "replace", "substring":
		if isText && name == "replace" && len(args) == 2 && args[0].Known() && args[0].Text != "" && r.spend(len(target.Text)*len(args[1].Text)/16) {
			both := value.Join([]value.Value{target.Value, args[1].asString()}, "")
			return object{Value: both.With(strings.ReplaceAll(target.Text, args[0].Text, args[1].asString().Text))}, true
		} else if isText && name == "trim" && args == nil {
			return object{Value: target.With(strings.TrimSpace(target.Text))}, true
		}
		return rewritten(target, args...), true
	}
	return object{}, false
}
