package tasks

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Make returns what GNU make would run for the targets, or for the default
// target when there are none, if everything were out of date. The vars are those
// of make's command line. The content of an included file comes from include,
// which returns nothing for one that cannot be read.
func Make(content string, targets []string, vars map[string]string, include func(name string) string) []string {
	// Where only a shell could decide a condition, the file is read once for each value that a variable can get.
	var pieces []string
	seen := map[string]bool{}
	for reading, work := 0, 0; ; reading++ {
		m := newMakefile(targets, vars, include)
		m.reading, m.work = reading, work
		more := m.runGoals(content, targets)
		if reading == 0 {
			pieces = more
		} else {
			pieces = append(pieces, slices.DeleteFunc(slices.Clone(more), func(piece string) bool { return seen[piece] })...)
		}
		if work = m.work; !m.readAgain || work >= maxWork {
			return pieces
		}
		for _, piece := range more {
			seen[piece] = true
		}
	}
}

func newMakefile(targets []string, vars map[string]string, include func(name string) string) *makefile {
	return &makefile{
		include: include, given: vars, rules: map[string][]*rule{}, made: map[string]bool{},
		targetVars: map[string][]string{}, replaced: map[string]int{},
		vars: map[string]string{
			"MAKE": "make", "RM": "rm -f", "CC": "cc", "CXX": "c++", "CPP": "cc -E", "AR": "ar", "AS": "as", "LD": "ld",
			"SHELL": "/bin/sh", "CURDIR": "$(PWD)", "MAKEFILE_LIST": "Makefile", "MAKECMDGOALS": strings.Join(targets, " "),
		},
	}
}

func (m *makefile) runGoals(content string, targets []string) []string {
	m.read(logicalLines(clean(content)))
	if len(targets) == 0 {
		targets = strings.Fields(m.expand("$(.DEFAULT_GOAL)", nil, 0))
	}
	missing := slices.DeleteFunc(slices.Clone(targets), func(target string) bool { return m.make(target, nil, 0) })
	found := len(missing) < len(targets)
	if found {
		m.addUnlisted("make", missing)
	}
	return m.result(found)
}

type makefile struct {
	plan
	include     func(name string) string
	given, vars map[string]string
	targetVars  map[string][]string // assignments, as written
	rules       map[string][]*rule
	patterns    []string // the targets that hold a %
	made        map[string]bool
	branches    []branch
	nested      int // includes and evals being read

	reading   int            // how many readings came before this one
	replaced  map[string]int // how often each variable was replaced in a branch that may not be taken
	readAgain bool           // a later reading would see other values
}

type rule struct{ prerequisites, recipe []string }

// branch is the state of one open conditional.
type branch struct{ skipping, settled, unsure bool }

func (m *makefile) read(lines []string) {
	m.nested++
	defer func() { m.nested-- }()
	var current *rule
	for i := 0; i < len(lines) && m.spend(len(lines[i]), m.nested+len(m.branches)); i++ {
		skipping := slices.ContainsFunc(m.branches, func(b branch) bool { return b.skipping })
		if recipe, indented := strings.CutPrefix(lines[i], cmp.Or(m.vars[".RECIPEPREFIX"], "\t")); indented && current != nil {
			if !skipping {
				current.recipe = append(current.recipe, strings.ReplaceAll(recipe, "\\\n\t", "\\\n"))
			}
			continue
		}
		line := statement(lines[i])
		word, rest := firstWord(line)
		switch {
		case line == "" || m.conditional(word, rest):
		case word == "define":
			start := i + 1
			for i < len(lines) && statement(lines[i]) != "endef" {
				i++
			}
			if !skipping {
				name, text := strings.TrimRight(rest, " :?+="), strings.Join(lines[start:i], "\n")
				if strings.HasSuffix(rest, "+=") && m.spend(len(m.vars[name]), 0) {
					text = m.vars[name] + " " + text
				}
				m.vars[name] = text
			}
		case skipping:
		case word == "undefine":
			m.vars[m.expand(rest, nil, 0)] = ""
		case word == "include" || word == "-include" || word == "sinclude":
			for name := range strings.FieldsSeq(m.expand(strings.ReplaceAll(rest, "$(CURDIR)", "."), nil, 0)) {
				if !hasGap(name) && m.spend(1024, 0) {
					m.read(logicalLines(clean(m.include(name))))
				}
			}
		default:
			current = m.declare(line)
		}
	}
}

// statement is a line outside a recipe without its comment, line breaks and modifiers.
func statement(line string) string {
	for i := 0; i < len(line); i++ {
		switch line[i] {
		case '\\':
			i++
		case '$':
			i = referenceEnd(line, i) - 1
		case '#':
			line = line[:i]
		}
	}
	line = strings.TrimSpace(strings.NewReplacer("\\\n", " ", `\#`, "#").Replace(line))
	for {
		word, rest := firstWord(line)
		if word != "export" && word != "override" || strings.IndexAny(rest, ":=") == 0 {
			return line
		}
		line = rest
	}
}

func firstWord(line string) (word, rest string) {
	n := nameLength(line, "-./")
	return line[:n], strings.TrimSpace(line[n:])
}

// conditional follows a directive such as ifeq, and reports whether it was one.
// When only a shell could settle a condition, every branch is read.
func (m *makefile) conditional(word, rest string) bool {
	last := len(m.branches) - 1
	switch {
	case word == "ifeq" || word == "ifneq" || word == "ifdef" || word == "ifndef":
		m.branches = append(m.branches, m.test(word, rest))
	case word == "else" && last >= 0 && m.branches[last].settled:
		m.branches[last].skipping = true
	case word == "else" && last >= 0:
		unsure := m.branches[last].unsure
		m.branches[last] = m.test(firstWord(rest))
		m.branches[last].unsure = m.branches[last].unsure || unsure
	case word == "endif" && last >= 0:
		m.branches = m.branches[:last]
	default:
		return false
	}
	return true
}

func (m *makefile) test(word, condition string) branch {
	var sides []string
	switch {
	case word == "ifdef" || word == "ifndef":
		sides = []string{"$(" + condition + ")", ""}
	case strings.HasPrefix(condition, "("):
		sides = arguments(strings.TrimSuffix(condition[1:], ")"), 2)
	default:
		sides = strings.Fields(strings.NewReplacer(`"`, "_", "'", "_").Replace(condition))
	}
	if len(sides) != 2 {
		return branch{}
	}
	a, b := m.conditionText(m.expand(sides[0], nil, 0)), m.conditionText(m.expand(sides[1], nil, 0))
	if hasGap(a + b) {
		return branch{unsure: true}
	}
	holds := (a == b) == (word == "ifeq" || word == "ifndef")
	return branch{skipping: !holds, settled: holds}
}

// declare reads an assignment or a rule, and returns the rule.
func (m *makefile) declare(line string) *rule {
	if m.assign(line, m.vars) {
		return nil
	}
	colon := indexOutside(line, ":")
	if colon < 0 {
		m.expand(line, nil, 0) // for the sake of any $(shell …) or $(eval …)
		return nil
	}
	targets := strings.Fields(m.expand(line[:colon], nil, 0))
	rest, r := strings.TrimLeft(line[colon:], ":"), &rule{}
	if at := indexOutside(rest, "=;"); at >= 0 && rest[at] == '=' {
		for _, target := range targets {
			m.targetVars[target] = append(m.targetVars[target], statement(rest))
		}
		return nil
	} else if at >= 0 {
		rest, r.recipe = rest[:at], []string{rest[at+1:]}
	}
	r.prerequisites = strings.Fields(strings.ReplaceAll(m.expand(rest, nil, 0), "|", " "))
	for _, target := range targets {
		if strings.Contains(target, "%") {
			m.patterns = append(m.patterns, target)
		} else if m.vars[".DEFAULT_GOAL"] == "" && target[0] != '.' {
			m.vars[".DEFAULT_GOAL"] = target
		}
		m.rules[target] = append(m.rules[target], r)
	}
	return r
}

// assign stores line in vars if it is an assignment, and reports whether it was.
func (m *makefile) assign(line string, vars map[string]string) bool {
	at := indexOutside(line, "=")
	if at < 0 {
		return false
	}
	name, text := strings.TrimRight(line[:at], ":?+!"), strings.TrimSpace(line[at+1:])
	if indexOutside(name, ":") >= 0 {
		return false
	}
	operator := line[len(name):at]
	name = m.expand(strings.TrimSpace(name), vars, 0)
	old, set := m.lookup(name, vars)
	switch operator {
	case "":
	case "?":
		if set {
			text = old
		}
	case "+":
		if m.spend(len(old), 0) {
			text = old + " " + text
		}
	case "!":
		text = m.shell(m.expand(text, vars, 0))
	default:
		text = escape(m.expand(text, vars, 0))
	}
	if !set || operator == "+" || text == old || !m.keepsOld(name) {
		vars[name] = text
	}
	return true
}

// keepsOld reports whether this pass over the file skips a conditional assignment.
func (m *makefile) keepsOld(name string) bool {
	if !slices.ContainsFunc(m.branches, func(b branch) bool { return b.unsure }) {
		return false
	}
	m.replaced[name]++
	keeps := m.replaced[name] > m.reading
	m.readAgain = m.readAgain || keeps
	return keeps
}

// make adds the recipes that target needs, and reports whether it has a rule.
func (m *makefile) make(target string, inherited map[string]string, depth int) bool {
	if m.made[target] || !m.spend(len(inherited), depth) {
		return true
	}
	m.made[target] = true
	rules, stem := m.rulesFor(target, depth == 0)
	vars := map[string]string{}
	maps.Copy(vars, inherited)
	for _, line := range m.targetVars[target] {
		m.assign(line, vars)
	}
	var prerequisites []string
	for _, r := range rules {
		for _, prerequisite := range r.prerequisites {
			prerequisite = strings.Replace(prerequisite, "%", stem, 1)
			prerequisites = append(prerequisites, prerequisite)
			m.make(prerequisite, vars, depth+1)
		}
	}
	all := escape(strings.Join(prerequisites, " "))
	first, _, _ := strings.Cut(all, " ")
	maps.Copy(vars, map[string]string{
		"@": escape(target), "*": escape(stem), "<": first, "^": all, "+": all, "?": all,
		"@D": "$(patsubst %/,%,$(dir $@))", "@F": "$(notdir $@)", "<D": "$(patsubst %/,%,$(dir $<))", "<F": "$(notdir $<)",
	})
	for _, r := range rules {
		m.run(r.recipe, vars)
	}
	return len(rules) > 0
}

// rulesFor adds a pattern rule to the target's own when these have no recipe.
// A prerequisite without a rule is usually a source file, so a pattern that
// matches anything applies to goals alone.
func (m *makefile) rulesFor(target string, isGoal bool) (rules []*rule, stem string) {
	rules = m.rules[target]
	if slices.ContainsFunc(rules, func(r *rule) bool { return r.recipe != nil }) || !m.spend(len(m.patterns), 0) {
		return rules, ""
	}
	for _, pattern := range m.patterns {
		stem, matches := match(pattern, target)
		if matches && (pattern != "%" || isGoal && rules == nil) {
			return slices.Concat(m.rules[pattern], rules), stem
		}
	}
	return rules, ""
}

func (m *makefile) run(recipe []string, vars map[string]string) {
	var commands []string
	for _, line := range recipe {
		for _, command := range logicalLines(m.expand(line, vars, 0)) {
			commands = append(commands, strings.TrimLeft(command, "@-+ \t"))
		}
	}
	if m.rules[".ONESHELL"] != nil {
		commands = []string{strings.Join(commands, "\n")}
	}
	for _, command := range commands {
		m.add(command)
	}
}
