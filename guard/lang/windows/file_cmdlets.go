package windows

import (
	"path"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/value"
)

// fileCmdlet reports a cmdlet that reads or changes files.
func (r *reader) fileCmdlet(name string, b binding, in invocation) choice {
	takes, content := anyObject, b.values["value"]
	switch name {
	case "select-string", "set-content", "add-content":
		takes = func(o object) bool { return isFile(o) && (name == "select-string" || content != nil) }
	case "out-file", "tee-object", "export-csv", "new-item", "mkdir":
		takes = func(object) bool { return false }
	}
	targets := r.targets(b, in.input, takes)
	for _, parameter := range []string{"path", "literalpath"} {
		if b.has(parameter) && b.values[parameter][0].sort == aBlock {
			targets = r.filePaths(r.delayed(b, parameter, in.input), false)
		}
	}
	if b.isOn("whatif") {
		return nothing()
	}
	var switches []string
	for _, name := range []string{"Recurse", "Force", "Append"} {
		if b.may(strings.ToLower(name)) && (name != "Append" || b.isOn("append")) {
			switches = append(switches, "-"+name)
		}
	}
	if content != nil {
		in.input = content
	}
	targets = r.withoutVariables(name, targets, b, in)
	report := func(as string, in invocation, options []string, values ...choice) choice {
		return r.reportBound(as, in, append(options, switches...), values...)
	}
	output := nothing()
	switch name {
	case "move-item", "copy-item", "rename-item":
		r.transfer(name, targets, b, in, report)
	case "new-item", "mkdir":
		output = r.newItem(name, targets, b, in, report)
	case "select-string":
		patterns := choice(b.items("pattern"))
		if b.has("context") || b.may("notmatch") { // any line may be shown
			patterns = choice{text(".")}
		}
		if targets != nil {
			in.input = nil
		}
		output = report("Select-String", in, []string{"-Path", "-Pattern"}, withHidden(targets), patterns)
		if b.isOn("quiet") {
			return choice{anyNumber()}
		}
		return choice{unknown(output...)}
	default:
		if name == "get-content" || name == "import-csv" {
			targets, in.input = withHidden(targets), nil
		}
		for _, target := range targets {
			for _, match := range r.matches(target.Value, b, false) {
				output = output.followedBy(report(titled(name), in, []string{"-Path"}, choice{{Value: match}}))
			}
		}
		if name == "get-content" || name == "import-csv" {
			return output.loose()
		}
		if output = nothing(); name == "tee-object" {
			r.setNamed("", b.values["variable"], in.input.orElse(null()))
			return in.input.orElse(null())
		}
	}
	if b.may("passthru") {
		return choice{unknown(in.input...)}
	}
	return output
}

func titled(name string) string {
	verb, noun, _ := strings.Cut(name, "-")
	return strings.ToUpper(verb[:1]) + verb[1:] + "-" + strings.ToUpper(noun[:1]) + noun[1:]
}

// withoutVariables drops the paths that name variables, functions and aliases, and notes any change to those.
func (r *reader) withoutVariables(name string, targets choice, b binding, in invocation) choice {
	isRead := name == "get-content" || name == "select-string"
	return slices.DeleteFunc(targets, func(target object) bool {
		switch drive, rest := driveOf(target.Text); {
		case isRead:
			return false
		case drive == "env" && name == "remove-item":
			r.setNamed("env:", choice{text(rest)}, nothing())
		case drive == "env" && rest != "" && b.has("value"):
			r.setNamed("env:", choice{text(rest)}, b.values["value"])
		case drive == "env" || drive == "variable" || name == "remove-item" && (drive == "function" || drive == "alias"):
			r.forget()
		case drive == "function" || drive == "alias":
			r.program(unknown(), invocation{name: value.Unknown, source: in.source}) // any command may now be any other
		default:
			return false
		}
		return true
	})
}

// withHidden adds the files whose names begin with a dot, which a wildcard matches on Windows.
func withHidden(targets choice) choice {
	for _, target := range targets {
		if dir, name := path.Split(target.Text); target.Glob && strings.HasPrefix(name, "*") {
			targets = append(targets, object{Value: target.With(dir + "." + name)})
		}
	}
	return targets
}

// delayed lists a parameter's values. One that is a script block is run for each item that is piped in.
func (r *reader) delayed(b binding, name string, input choice) (items []object) {
	for _, item := range b.items(name) {
		if item.sort == aBlock {
			made, _ := r.mayRun(item.code, input).elements()
			items = append(items, made...)
		} else {
			items = append(items, item)
		}
	}
	return items
}

type reporter func(name string, in invocation, options []string, values ...choice) choice

func (r *reader) transfer(name string, sources choice, b binding, in invocation, report reporter) {
	parameter := "destination"
	if name == "rename-item" {
		parameter = "newname"
	}
	destinations := r.filePaths(r.delayed(b, parameter, in.input), true)
	if b.open {
		destinations = append(destinations, unknown())
	} else if !b.has(parameter) || slices.ContainsFunc(b.values[parameter], func(o object) bool { return o.Text == "" }) {
		destinations = append(destinations, text("."))
	}
	in.input = nil
	for _, source := range sources {
		for _, match := range r.matches(source.Value, b, false) {
			to := destinations
			if name == "rename-item" { // the new name is in the old one's folder
				to = destinations.each(func(o object) object {
					if dir := parent(match).Text; dir != "" {
						o.Text, o.Glob = absolute(dir, o.Text), o.Glob || match.Glob
					}
					return o
				})
			}
			report(titled(name), in, []string{"-Path", "-Destination"}, choice{{Value: match}}, to)
		}
	}
}

func (r *reader) newItem(name string, folders choice, b binding, in invocation, report reporter) choice {
	paths, kind := folders, b.values["itemtype"].orElse(text("File"))
	if name == "mkdir" {
		kind = choice{text("Directory")}
	}
	if b.has("name") {
		paths = combine(joinPath, folders.orElse(text(".")), choice(b.items("name")).orElse(unknown()))
	}
	if paths == nil {
		return nothing()
	}
	links := r.filePaths(b.items("value"), true)
	if !slices.ContainsFunc(kind, func(o object) bool { return !strings.HasPrefix(strings.ToLower(o.Text), "f") }) {
		links = nil
	}
	report("New-Item", in, []string{"-Path", "-ItemType", "-Target"}, paths, kind, links)
	made := combine(func(both []object) object {
		return object{Value: both[1].With(absolute(both[0].Text, both[1].Text)), sort: aFile}
	}, r.get(location), paths)
	if len(paths) > 1 {
		return made.loose()
	}
	return made
}
