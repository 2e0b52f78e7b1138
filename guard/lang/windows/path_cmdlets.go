package windows

import (
	"path"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/value"
)

// filePath is the path that a cmdlet takes an object for.
func (r *reader) filePath(o object, isLiteral bool) value.Value {
	if o.sort > aFile {
		return unknown(o).Value
	}
	name := r.withHome(o.With(slashed(o.Text)))
	if provider, rest, found := strings.Cut(name.Text, "::"); found && strings.HasSuffix(strings.ToLower(provider), "filesystem") {
		name.Text = rest
	}
	name.Text = r.onDrive(name.Text)
	name.Glob = name.Glob || !isLiteral && o.sort != aFile && strings.ContainsAny(name.Text, "*?[")
	return name
}

// onDrive puts the present drive, where there are drives, before a path that begins with one slash.
func (r *reader) onDrive(name string) string {
	if dir := r.get(location)[0].Text; hasDrive(dir) && strings.HasPrefix(name, "/") && !strings.HasPrefix(name, "//") && name != "/dev/null" {
		return dir[:2] + name
	}
	return name
}

func (r *reader) filePaths(items []object, isLiteral bool) (paths choice) {
	for _, item := range items {
		if name := r.filePath(item, isLiteral); name.Text != "" {
			paths = append(paths, object{Value: name, sort: item.sort})
		}
	}
	return paths
}

// targets are the paths that a cmdlet is given. Without any it takes those that are piped in, if it takes such objects.
func (r *reader) targets(b binding, input choice, takes func(object) bool) choice {
	paths := slices.Concat(r.filePaths(b.items("path"), false), r.filePaths(b.items("filepath"), false), r.filePaths(b.items("literalpath"), true))
	for _, o := range slices.Concat(b.extra...) { // the cmdlet would refuse these, if its signature here is whole
		if o.sort != anOption {
			paths = append(paths, r.filePaths(o.flat(), false)...)
		}
	}
	if b.open {
		return append(paths, unknown(b.everything()...))
	} else if b.has("path") || b.has("filepath") || b.has("literalpath") {
		return paths
	}
	for _, o := range input {
		paths = append(paths, r.filePaths(slices.DeleteFunc(slices.Clone(o.flat()), func(o object) bool { return !takes(o) }), false)...)
	}
	return paths
}

func anyObject(object) bool { return true }
func isFile(o object) bool  { return o.sort == aFile }

// driveOf returns a path's drive, in lower case, if that is no disk: env, variable, hklm.
func driveOf(name string) (drive, rest string) {
	drive, rest, found := strings.Cut(name, ":")
	if !found || len(drive) < 2 || strings.ContainsFunc(drive, func(c rune) bool { return !isNameCharacter(c) }) {
		return "", name
	}
	return strings.ToLower(drive), strings.TrimPrefix(rest, "/")
}

// pathCmdlet returns nil for a cmdlet that does not make paths or change the location.
func (r *reader) pathCmdlet(name string, b binding, in invocation) choice {
	switch name {
	case "get-childitem", "get-item", "resolve-path", "convert-path":
		return r.find(name, b, in)
	case "join-path":
		parts := slices.Concat([]choice{b.values["path"], b.values["childpath"], b.values["additionalchildpath"]}, b.extra)
		if parts[0] == nil {
			parts[0] = in.input.orElse(unknown())
		}
		return combine(joinPath, slices.DeleteFunc(parts, func(c choice) bool { return c == nil })...)
	case "split-path":
		whole := slices.Concat(b.values["path"], b.values["literalpath"], in.input)
		return whole.each(func(o object) object {
			if others := len(b.values) - len(b.items("path")); o.sort > aFile || others > 1 || others == 1 && !b.isOn("leaf") && !b.isOn("parent") {
				return unknown(o)
			} else if b.isOn("leaf") {
				return object{Value: leaf(o.Value), some: o.some}
			}
			return object{Value: parent(o.Value), some: o.some}
		}).orElse(unknown())
	case "get-location":
		return r.here()
	case "set-location", "push-location", "pop-location":
		r.changeLocation(name, b, in)
		if b.may("passthru") {
			return r.here()
		}
		return nothing()
	}
	return nil
}

func joinPath(parts []object) object {
	var joined value.Value
	for i, part := range parts {
		if part.sort > aFile || i == 0 && part.Text == "" {
			return unknown(parts...)
		}
		step := part.asString()
		if step.Text = slashed(step.Text); i > 0 {
			step = value.Join([]value.Value{joined.With(strings.TrimSuffix(joined.Text, "/")), step.With(strings.TrimPrefix(step.Text, "/"))}, "/")
		}
		joined = step
	}
	return object{Value: joined}
}

func (r *reader) changeLocation(name string, b binding, in invocation) {
	targets := r.targets(b, in.input, anyObject)
	for i, target := range targets {
		if drive, _ := driveOf(target.Text); drive != "" || target.Text == "-" || target.Text == "+" {
			targets[i] = unknown()
		}
	}
	switch {
	case b.has("stackname") || b.extra != nil:
		r.set(location, r.get(location).or(unknown()))
		r.set(locations, choice{unknown()})
	case name == "pop-location":
		r.popLocation()
	case name == "push-location":
		was := r.get(locations)
		if r.pushLocation(); targets != nil {
			if r.moveTo(targets); len(r.get(location)) > 1 { // when it fails, it pushes nothing
				r.set(locations, r.get(locations).or(was...))
			}
		}
	case targets != nil:
		r.moveTo(targets)
	default:
		r.moveTo(choice{r.inherited("home"), text(".")})
	}
}

// find returns the files that Get-ChildItem and its kin put out, as patterns.
func (r *reader) find(name string, b binding, in invocation) choice {
	targets := r.targets(b, in.input, anyObject)
	if targets == nil {
		targets = choice{text(".")}
	}
	return forAny(r, r.get(location), func(dir object) choice {
		var found []object
		for _, target := range targets {
			if drive, _ := driveOf(target.Text); drive != "" {
				found = append(found, unknown(r.reportBound("Get-Item", in, []string{"-Path"}, choice{target})...))
				continue
			}
			target.Text = absolute(dir.Text, target.Text)
			matches := r.matches(target.Value, b, name == "get-childitem")
			if name == "get-childitem" && target.sort == aFile && target.Glob { // each is named by itself, so a folder is opened
				matches = append(matches, r.matches(target.With(target.Text+"/*"), b, true)...)
			}
			for _, match := range matches {
				exists, _ := r.session.Stat(match.Text)
				file := object{Value: match, sort: aFile, some: match.Glob || !exists || b.has("exclude")}
				if b.may("name") || b.may("relative") {
					file = object{Value: unknown(target).Value}
				}
				found = append(found, file)
			}
		}
		return choice{collected(found)}
	})
}

// matches are the patterns for what a path and the parameters -Filter, -Include and -Recurse select. With opens, a folder stands for what is in it.
func (r *reader) matches(target value.Value, b binding, opens bool) (patterns []value.Value) {
	deep, dir, names := b.may("recurse") || b.has("depth"), target.Text, []string{"*"}
	exists, isFolder := r.session.Stat(target.Text)
	var filters []string
	for _, filter := range append(b.items("filter"), b.items("include")...) {
		filters = append(filters, r.filePath(filter, true).Text)
	}
	switch isPattern := target.Glob && strings.ContainsAny(path.Base(dir), "*?["); {
	case !opens && (filters == nil || !deep && !isPattern):
		return []value.Value{target}
	case isPattern:
		if dir, names = parent(target).Text, []string{path.Base(dir)}; dir == "" {
			dir = "."
		}
		// The folders that match are opened too, unless the pattern is plainly one for files.
		if deep && names[0] != "*" && (filters != nil || path.Ext(names[0]) == "") {
			patterns = r.matches(target.With(target.Text+"/*"), b, opens)
		}
	case exists && !isFolder && !deep:
		return []value.Value{target}
	case !isFolder && deep && target.Known(): // it is looked for at any depth
		patterns = []value.Value{{Text: parent(target).Text + "/**/" + path.Base(dir), Glob: true}}
		if exists || path.Ext(dir) != "" {
			return patterns
		}
	}
	if filters != nil && names[0] == "*" {
		names = filters
	}
	if dir = strings.TrimSuffix(dir, "/"); deep {
		dir += "/**"
	}
	for _, name := range names {
		patterns = append(patterns, value.Value{Text: dir + "/" + name, Glob: true, Sources: target.Sources})
	}
	return patterns
}

// narrowed is the files that pass a Where-Object which only tests the name or the extension.
func narrowed(files choice, b binding) choice {
	var test []string
	if all := b.everything(); len(all) == 1 && all[0].sort == aBlock {
		if body := all[0].code.kids[1].kids; len(body) == 1 && body[0].kind == infix {
			if left := body[0].kids[0]; left.kind == member && left.kids[0].kind == variable && left.kids[0].text == "_" {
				test = []string{left.kids[1].plain(), body[0].text, body[0].kids[1].plain()}
			}
		}
	} else if len(all) == 3 && len(b.extra) == 3 {
		test = []string{all[0].Text, all[1].Text, all[2].Text}
	}
	if test == nil || test[2] == "" || strings.ContainsAny(test[2], `/\`+value.Unknown) || !strings.EqualFold(test[1], "-eq") && !strings.EqualFold(test[1], "-like") {
		return files
	}
	name, isKnown := map[string]string{"name": test[2], "extension": "*" + test[2]}[strings.ToLower(test[0])]
	return files.each(func(o object) object {
		items := slices.Clone(o.elements())
		for i, item := range items {
			if dir, isAll := strings.CutSuffix(item.Text, "/*"); isAll && isKnown && item.sort == aFile && item.Glob {
				items[i].Text = dir + "/" + name
			}
		}
		return collected(items)
	})
}
