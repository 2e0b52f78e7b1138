package tasks

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
)

// Just returns what just would run for the words of its command line, options
// left out: NAME=VALUE overrides, then recipes, each followed by its arguments.
// Imported files and modules are not read.
func Just(content string, words []string) []string {
	j := justfile{vars: map[string]string{}, recipes: map[string][]*recipe{}, aliases: map[string]string{}, ran: map[string]bool{}}
	j.read(logicalLines(clean(content)))
	for ; len(words) > 0 && strings.Contains(words[0], "="); words = words[1:] {
		name, text, _ := strings.Cut(words[0], "=")
		j.vars[name] = "'''" + text + "'''"
	}
	if len(words) == 0 {
		words = []string{j.first}
	}
	for _, name := range slices.Sorted(maps.Keys(j.vars)) { // just evaluates them all, used or not
		j.runCommandsIn(j.vars[name], nil, 0)
	}
	found := false
	for len(words) > 0 {
		name := words[0]
		if target, isAlias := j.aliases[name]; isAlias {
			name = target
		}
		if j.recipes[name] == nil {
			j.addUnlisted("just", []string{name})
			break
		}
		count := len(words) - 1
		if r := j.recipes[name][0]; !r.variadic {
			count = min(count, len(r.parameters))
		}
		j.run(name, words[1:1+count], 0)
		found, words = true, words[1+count:]
	}
	return j.result(found)
}

type justfile struct {
	plan
	vars, aliases map[string]string    // variables hold their expression as written
	recipes       map[string][]*recipe // one for each operating system
	first         string
	ran           map[string]bool
}

type recipe struct {
	parameters   []parameter
	variadic     bool
	dependencies []string // tokens
	body         []string
}

type parameter struct{ name, fallback string }

func (j *justfile) read(lines []string) {
	current, forWindows := &recipe{}, false
	for _, line := range lines {
		if strings.TrimSpace(line) == "" || line[0] == ' ' || line[0] == '\t' {
			current.body = append(current.body, line)
			continue
		}
		current = &recipe{}
		words := justTokens(strings.TrimPrefix(line, "@"))
		switch assigns, colon := slices.Index(words, ":="), slices.Index(words, ":"); {
		case line[0] == '[':
			forWindows = forWindows || strings.TrimSpace(line) == "[windows]"
		case assigns == 2 && words[0] == "alias":
			j.aliases[words[1]] = strings.Join(words[3:], "")
		case assigns > 0:
			j.vars[words[assigns-1]] = strings.Join(words[assigns+1:], " ")
		case colon > 0 && forWindows:
			forWindows = false
		case colon > 0:
			current.dependencies = words[colon+1:]
			current.readParameters(words[1:colon])
			j.recipes[words[0]] = append(j.recipes[words[0]], current)
			if j.first == "" {
				j.first = words[0]
			}
		}
	}
}

func (r *recipe) readParameters(words []string) {
	for i := 0; i < len(words); i++ {
		switch word := words[i]; {
		case word == "+" || word == "*":
			r.variadic = true
		case word == "=" && i+1 < len(words) && r.parameters != nil:
			i++
			r.parameters[len(r.parameters)-1].fallback = words[i]
		case word != "$":
			r.parameters = append(r.parameters, parameter{name: word})
		}
	}
}

// justTokens splits a line into names, strings, bracketed groups and operators.
func justTokens(line string) []string {
	var tokens []string
	for start, depth, i := 0, 0, 0; i < len(line) && line[i] != '#'; {
		if depth == 0 {
			start = i
		}
		n := max(1, nameLength(line[i:], "-"))
		switch c := line[i]; {
		case c == '(' || c == '{':
			depth++
		case (c == ')' || c == '}') && depth > 0:
			depth--
		case c == '\'' || c == '"' || c == '`':
			n = quotedLength(line[i:])
		case strings.HasPrefix(line[i:], ":="):
			n = 2
		}
		if i += n; depth == 0 && strings.Trim(line[start:i], " \t\\\n") != "" {
			tokens = append(tokens, line[start:i])
		}
	}
	return tokens
}

func quotedLength(text string) int {
	quote := text[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(text, triple) {
		quote = triple
	}
	for i := len(quote); i < len(text); i++ {
		if strings.HasPrefix(text[i:], quote) {
			return i + len(quote)
		} else if text[i] == '\\' && quote[0] == '"' {
			i++
		}
	}
	return len(text)
}

func (j *justfile) run(name string, args []string, depth int) {
	key := name + "\x00" + strings.Join(args, "\x00")
	if j.ran[key] || !j.spend(len(key), depth) {
		return
	}
	if j.ran[key] = true; j.recipes[name] == nil {
		j.addUnlisted("just", []string{name})
	}
	for _, r := range j.recipes[name] {
		local := map[string]string{}
		for i, p := range r.parameters {
			switch {
			case i >= len(args):
				local[p.name] = j.evaluate(p.fallback, local, depth)
			case r.variadic && i == len(r.parameters)-1:
				local[p.name] = strings.Join(args[i:], " ")
			default:
				local[p.name] = args[i]
			}
		}
		for _, dependency := range r.dependencies {
			if words := justTokens(strings.TrimSuffix(strings.TrimPrefix(dependency, "("), ")")); words != nil && nameLength(words[0], "") > 0 {
				for i := 1; i < len(words); i++ {
					words[i] = j.evaluate(words[i], local, depth)
				}
				j.run(cmp.Or(j.aliases[words[0]], words[0]), words[1:], depth+1)
			}
		}
		j.runBody(r.body, local)
	}
}

func (j *justfile) runBody(body []string, local map[string]string) {
	var lines []string
	indent := ""
	for _, line := range body {
		if lines == nil {
			indent = line[:len(line)-len(strings.TrimLeft(line, " \t"))]
		}
		if strings.TrimSpace(line) != "" {
			lines = append(lines, j.interpolate(strings.TrimPrefix(line, indent), local))
		}
	}
	if lines == nil || !strings.HasPrefix(lines[0], "#!") {
		for _, line := range lines {
			j.add(strings.TrimLeft(line, "@-"))
		}
		return
	}
	interpreter, script := lines[0][2:], strings.Join(lines[1:], "\n")
	if slices.ContainsFunc(strings.Fields(interpreter), func(word string) bool { return slices.Contains([]string{"sh", "bash"}, path.Base(word)) }) {
		j.add(script)
	} else {
		j.add(interpreter + " <<< " + quote(script))
	}
}

func (j *justfile) interpolate(line string, local map[string]string) string {
	var out strings.Builder
	for {
		before, rest, opens := strings.Cut(line, "{{")
		out.WriteString(before)
		if !opens || !j.spend(len(before), 0) {
			return out.String()
		}
		if after, escaped := strings.CutPrefix(rest, "{{"); escaped {
			out.WriteString("{{")
			line = after
			continue
		}
		expression, after, _ := strings.Cut(rest, "}}")
		out.WriteString(j.evaluate(expression, local, 0))
		line = after
	}
}

// evaluate follows strings, backticks, variables, + and /.
func (j *justfile) evaluate(expression string, local map[string]string, depth int) string {
	var out strings.Builder
	tokens := justTokens(expression)
	for i := 0; i < len(tokens) && j.spend(len(tokens[i]), depth); i++ {
		token, text := tokens[i], ""
		argument, isLocal := local[token]
		switch {
		case token == "+":
		case token == "/":
			text = "/"
		case token == "if":
			j.runCommandsIn(expression, local, depth)
			return j.unknown()
		case token[0] == '`':
			text = j.output(strings.Trim(token, "`"))
		case token[0] == '"' || token[0] == '\'':
			text = unquote(token)
		case token[0] == '(':
			text = j.evaluate(token[1:len(token)-1], local, depth+1)
		case i+1 < len(tokens) && tokens[i+1][0] == '(':
			i++
			text = j.function(token, justTokens(tokens[i][1:len(tokens[i])-1]), local, depth+1)
		case isLocal:
			text = argument
		case j.vars[token] != "":
			text = j.evaluate(j.vars[token], nil, depth+1)
		default:
			text = j.unknown()
		}
		j.spend(len(text), depth)
		out.WriteString(text)
	}
	return out.String()
}

// runCommandsIn adds the backticks and calls of shell() anywhere in an expression.
func (j *justfile) runCommandsIn(expression string, local map[string]string, depth int) {
	tokens := justTokens(expression)
	for i := 0; i < len(tokens) && j.spend(len(tokens[i]), depth); i++ {
		switch token := tokens[i]; token[0] {
		case '`':
			j.add(": " + j.output(strings.Trim(token, "`")))
		case '(', '{':
			inner := token[1 : len(token)-1]
			if i > 0 && tokens[i-1] == "shell" {
				j.add(": " + j.function("shell", justTokens(inner), local, depth+1))
			}
			j.runCommandsIn(inner, local, depth+1)
		}
	}
}

func unquote(token string) string {
	text := strings.Trim(token, token[:1])
	if token[0] == '"' && len(token) > 1 && !strings.HasPrefix(token, `"""`) {
		return strings.NewReplacer(`\"`, `"`, `\\`, `\`, `\n`, "\n").Replace(token[1 : len(token)-1])
	}
	return text
}

func (j *justfile) function(name string, args []string, local map[string]string, depth int) string {
	switch name {
	case "justfile_directory", "justfile_dir", "source_directory", "source_dir", "invocation_directory":
		return j.variable("PWD")
	case "home_directory", "home_dir":
		return j.variable("HOME")
	case "shell":
		command := args[:slices.Index(append(args, ","), ",")]
		return j.output(j.evaluate(strings.Join(command, " "), local, depth))
	case "just_executable":
		return "just"
	case "quote":
		return quote(j.evaluate(strings.Join(args, " "), local, depth))
	case "env", "env_var", "env_var_or_default":
		if len(args) > 2 {
			return j.evaluate(strings.Join(args[2:], " "), local, depth)
		}
		return j.variable(j.evaluate(strings.Join(args, " "), local, depth))
	}
	return j.unknown()
}
