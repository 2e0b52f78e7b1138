package tasks

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Package returns a package.json's script between its pre and post scripts.
// The shell words in args go at the end of the script itself.
func Package(content, script string, args ...string) []string {
	scripts := members(members(gjson.Parse(clean(content)))["scripts"])
	names := scriptsNamed(script, scripts)
	if names == nil {
		return nil
	}
	var p plan
	for _, name := range names {
		p.add(scripts["pre"+name].Str)
		p.add(strings.Join(append([]string{scripts[name].Str}, args...), " "))
		p.add(scripts["post"+name].Str)
	}
	return p.result(true)
}

// scriptsNamed takes a name, pnpm's /expression/, or npm-run-all's pattern.
func scriptsNamed(name string, scripts map[string]gjson.Result) (names []string) {
	if _, found := scripts[name]; found {
		return []string{name}
	}
	matches := func(script string) bool {
		return matchesPath(strings.ReplaceAll(name, ":", "/"), strings.ReplaceAll(script, ":", "/"))
	}
	if len(name) > 2 && name[0] == '/' && strings.HasSuffix(name, "/") {
		expression, err := regexp.Compile(name[1 : len(name)-1])
		matches = func(script string) bool { return err != nil || expression.MatchString(script) }
	}
	for script := range scripts {
		if matches(script) {
			names = append(names, script)
		}
	}
	slices.Sort(names)
	return names
}

// members reads an object as npm does, and unlike gjson: of two equal keys, the last counts.
func members(object gjson.Result) map[string]gjson.Result {
	all := map[string]gjson.Result{}
	for key, member := range object.ForEach {
		all[key.Str] = member
	}
	return all
}
