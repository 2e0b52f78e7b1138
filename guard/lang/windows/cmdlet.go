package windows

import (
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/lang"
	"github.com/sayso-guard/sayso/guard/value"
)

// fullName is the cmdlet that an alias stands for, as far as this package has to do with it. Both are in lower case.
func fullName(name string) string {
	const aliases = " rm=remove-item ri=remove-item del=remove-item erase=remove-item rd=remove-item rmdir=remove-item" +
		" mv=move-item mi=move-item move=move-item cp=copy-item cpi=copy-item copy=copy-item ren=rename-item rni=rename-item" +
		" ni=new-item md=mkdir ac=add-content clc=clear-content tee=tee-object epcsv=export-csv ipcsv=import-csv gc=get-content" +
		" cat=get-content type=get-content sls=select-string ls=get-childitem dir=get-childitem gci=get-childitem gi=get-item" +
		" rvpa=resolve-path cvpa=convert-path cd=set-location chdir=set-location sl=set-location pushd=push-location popd=pop-location" +
		" pwd=get-location gl=get-location %=foreach-object foreach=foreach-object ?=where-object where=where-object sort=sort-object" +
		" select=select-object echo=write-output write=write-output iex=invoke-expression saps=start-process start=start-process" +
		" set=set-variable sv=set-variable nv=new-variable clv=clear-variable rv=remove-variable si=set-item sal=set-alias" +
		" nal=new-alias sajb=start-job "
	_, rest, found := strings.Cut(aliases, " "+name+"=")
	if !found {
		return name
	}
	full, _, _ := strings.Cut(rest, " ")
	return full
}

// signatureOf returns the parameters of a cmdlet that this package binds, as [parseSignature] takes them.
func signatureOf(name string) string {
	const paths = " | literalpath filter include exclude "
	switch name {
	case "remove-item":
		return "path" + paths + "stream | recurse force"
	case "move-item", "copy-item":
		return "path destination" + paths + "fromsession tosession | recurse force passthru container"
	case "rename-item":
		return "path newname | literalpath | force passthru"
	case "new-item", "mkdir":
		return "path | name itemtype value | force"
	case "set-content", "add-content", "clear-content", "set-item":
		return "path value" + paths + "encoding stream | force passthru nonewline asbytestream"
	case "out-file", "tee-object":
		return "filepath encoding | literalpath width inputobject variable | append force noclobber nonewline"
	case "export-csv", "import-csv":
		return "path delimiter | literalpath encoding inputobject header usequotes | append force noclobber notypeinformation useculture"
	case "get-content":
		return "path" + paths + "totalcount tail readcount delimiter encoding stream | raw force wait asbytestream"
	case "select-string":
		return "pattern path | literalpath include exclude context encoding inputobject | simplematch casesensitive quiet list notmatch allmatches raw noemphasis"
	case "get-childitem":
		return "path filter | literalpath include exclude depth attributes | recurse force name file directory hidden readonly system followsymlink"
	case "get-item", "resolve-path", "convert-path":
		return "path" + paths + "| force relative"
	case "join-path":
		return "path childpath | additionalchildpath | resolve"
	case "split-path":
		return "path | literalpath | parent leaf leafbase extension qualifier noqualifier resolve isabsolute"
	case "set-location", "push-location", "pop-location", "get-location":
		return "path | literalpath stackname | passthru"
	case "foreach-object":
		return "| begin process end parallel membername argumentlist inputobject throttlelimit"
	case "where-object", "sort-object":
		return "| inputobject"
	case "select-object":
		return "property | first last skip skiplast index expandproperty excludeproperty inputobject | unique wait"
	case "write-output", "invoke-expression":
		return "| inputobject command | noenumerate"
	case "set-variable", "new-variable", "clear-variable", "remove-variable", "set-alias", "new-alias":
		return "name value | scope option description | force passthru"
	case "start-process":
		return "filepath argumentlist | workingdirectory verb windowstyle redirectstandardoutput redirectstandarderror redirectstandardinput | wait passthru nonewwindow"
	}
	return ""
}

// cmdlet runs a cmdlet that has to do with paths, variables or the flow of control. It returns false for any other command.
func (r *reader) cmdlet(in invocation) (output choice, isBuiltIn bool) {
	given := strings.ToLower(in.name)
	switch given {
	case "cd..", `cd\`, "cd~":
		given, in.args = "cd", []argument{{value: choice{text(given[2:])}}}
	case "curl", "wget": // in Windows PowerShell, aliases
		if slices.ContainsFunc(in.args, func(a argument) bool {
			return isOneOf(a.option, "-uri", "-method", "-outfile", "-body", "-infile")
		}) {
			in.name = "Invoke-WebRequest"
			return r.program(text(in.name), in), true
		}
	}
	name := fullName(given)
	if name == "start-job" || name == "start-threadjob" {
		return r.apart(func() choice { return r.runBlocksIn(signature{}.bind(in.args).everything(), nil) }), true
	}
	parameters := signatureOf(name)
	if parameters == "" {
		return nil, false
	}
	b := parseSignature(parameters).bind(in.args)
	// Outside Windows these are the programs, and words that the cmdlet would refuse are meant for them.
	if isOneOf(given, "rm", "rmdir", "mv", "cp", "ls", "cat", "tee", "mkdir") &&
		(b.extra != nil || in.input == nil && name != "get-childitem" && !b.has("path") && !b.has("literalpath") && !b.has("filepath")) {
		return nil, false
	}
	if b.has("inputobject") {
		in.input = b.values["inputobject"]
	}
	if output := r.languageCmdlet(name, b, in); output != nil {
		return output, true
	} else if output := r.pathCmdlet(name, b, in); output != nil {
		return output, true
	}
	return r.fileCmdlet(name, b, in), true
}

// languageCmdlet returns nil for a cmdlet that is not about variables or the flow of control.
func (r *reader) languageCmdlet(name string, b binding, in invocation) choice {
	switch name {
	case "foreach-object":
		return r.forEachObject(b, in)
	case "where-object", "sort-object":
		r.runBlocksIn(b.everything(), in.input)
		if name == "where-object" {
			return narrowed(in.input, b).loose()
		}
		return in.input.loose()
	case "select-object":
		made := r.runBlocksIn(b.everything(), in.input)
		if expanded := b.values["expandproperty"]; len(expanded) == 1 && expanded[0].Known() {
			return in.input.each(func(o object) object { return property(o, strings.ToLower(expanded[0].Text)) }).loose()
		} else if b.has("property") || b.has("expandproperty") {
			return choice{unknown(slices.Concat(in.input, made)...)}
		}
		return in.input.loose()
	case "write-output":
		output := nothing()
		for _, c := range append(b.extra, in.input) {
			if c != nil {
				output = output.followedBy(c)
			}
		}
		return output
	case "invoke-expression":
		return r.invokeExpression(slices.Concat(slices.Concat(b.extra...), b.values["command"], in.input).orElse(unknown()), in)
	case "set-variable", "new-variable", "clear-variable", "remove-variable":
		if to := b.values["value"]; name == "set-variable" && len(b.values) == 2 && to != nil {
			r.setNamed("", b.values["name"], to)
		} else if b.has("scope") || !b.has("name") {
			r.forget()
		} else {
			r.setNamed("", b.values["name"], to.or(unknown(in.input...)))
		}
		return nothing()
	case "set-alias", "new-alias":
		if to := b.values["value"]; len(to) == 1 && to[0].Known() && len(b.values["name"]) == 1 && b.values["name"][0].Known() {
			r.setNamed("alias:", b.values["name"], to)
			return nothing()
		}
		return r.report(lang.Call{Name: value.Unknown, Text: in.source}) // any command may now be any other
	case "start-process":
		return r.startProcess(b, in)
	}
	return nil
}

func (r *reader) forEachObject(b binding, in invocation) choice {
	steps := b.extra
	if b.has("process") {
		steps = append([]choice{b.values["process"]}, steps...)
	}
	isBlock := func(c choice) bool { return len(c) == 1 && c[0].sort == aBlock }
	switch {
	case b.has("parallel"):
		return r.apart(func() choice { return r.runBlocksIn(b.everything(), in.input) })
	case len(steps) == 1 && isBlock(steps[0]) && !b.has("begin") && !b.has("end"):
		return r.iterate("_", in.input, func() choice { return r.enter(steps[0][0].code, true, func(bool) {}) })
	case slices.ContainsFunc(b.everything(), func(o object) bool { return o.sort == aBlock }):
		return r.repeat(func() choice { return r.runBlocksIn(b.everything(), in.input) })
	}
	// The name of a property, or of a method to call.
	named := slices.Concat(slices.Concat(steps...), b.values["membername"], choice{unknown()})
	member := strings.ToLower(named[0].Text)
	if value.HasHole(member) {
		return r.report(lang.Call{Name: value.Unknown, Text: in.source})
	}
	for _, o := range in.input {
		r.invokeMethod(&node{text: ".", source: in.source}, member, o, slices.Concat(named[1:len(named)-1], b.values["argumentlist"]))
	}
	return in.input.each(func(o object) object { return property(o, member) }).loose()
}

func (r *reader) startProcess(b binding, in invocation) choice {
	for _, stream := range []string{"redirectstandardoutput", "redirectstandarderror"} {
		for _, file := range b.items(stream) {
			r.report(lang.Call{Name: ">", Args: []lang.Arg{{Value: r.filePath(file, true)}}, Receiver: value.From(), Text: in.source})
		}
	}
	if b.has("workingdirectory") {
		defer r.set(location, r.get(location))
		r.moveTo(r.filePaths(b.items("workingdirectory"), true).orElse(text(".")))
	}
	quoted := b.values["filepath"].each(func(o object) object { return object{Value: o.With(`"` + o.asString().Text + `"`)} })
	joined := b.values["argumentlist"].each(func(o object) object { return object{Value: o.asString()} })
	if b.open {
		quoted = quoted.or(unknown())
	}
	return r.reportBound("Start-Process", in, []string{"-FilePath", "-ArgumentList", "-Verb"}, quoted, joined, b.values["verb"])
}

// reportBound reports a cmdlet with each combination of the values of its options, leaving out those that have none.
func (r *reader) reportBound(name string, in invocation, options []string, values ...choice) choice {
	var given []string
	for i, option := range options {
		if i >= len(values) || len(values[i]) > 0 {
			given = append(given, option)
		}
	}
	output := nothing()
	for _, objects := range combinations(maxCalls, slices.DeleteFunc(values, func(c choice) bool { return len(c) == 0 })) {
		call := lang.Call{Name: name, Receiver: piped(in.input), Text: in.source}
		for i, option := range given {
			if call.Args = append(call.Args, lang.Arg{Value: value.Of(option)}); i < len(objects) {
				call.Args = append(call.Args, lang.Arg{Value: objects[i].Value})
			}
		}
		output = output.followedBy(r.report(call))
	}
	return output
}
