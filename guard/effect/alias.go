package effect

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sayso-guard/sayso/guard/program"
	"github.com/sayso-guard/sayso/guard/shell"
	"github.com/sayso-guard/sayso/guard/value"
	"github.com/sayso-guard/sayso/internal/git"
)

// expandsAlias is for a git subcommand that the table does not list. The clause's
// args select the settings given on the command line, which outrank the stored ones.
func (r *run) expandsAlias(c *program.Clause) {
	if c.As == "dashed" {
		tool, subcommand, _ := strings.Cut(r.name, "-")
		words := append([]value.Value{value.Of(tool), value.Of(subcommand)}, r.in.Args...)
		r.nested(c, func() value.Value { return r.exec(words) })
		return
	}
	if len(r.in.Operands) == 0 {
		return
	}
	name := r.in.Operands[0]
	definition, found := givenAlias(append(numberedSettings(r.cmd.Env), r.in.Select(c.Args)...), name.Text)
	if !found && r.where == "" && name.Known() {
		definition.Text, _ = git.Repository{Dir: r.cmd.Dir, Home: r.home}.Run(r.ctx, "config", "--get", "alias."+name.Text)
	}
	key := "git alias " + name.Text
	if definition.Text == "" || slices.Contains(r.stack, key) {
		r.asUnlisted()
		return
	}
	at := slices.IndexFunc(r.in.Args, func(word value.Value) bool { return word.Text == name.Text })
	code, isShell := strings.CutPrefix(strings.TrimSpace(definition.Text), "!")
	words := []string{"git"}
	for _, setting := range r.in.Select(program.Words{"-c"}) {
		if slices.ContainsFunc(r.in.Args[:at], func(word value.Value) bool { return word.Text == setting.Text }) {
			words = append(words, "-c", quoted(setting.Text))
		}
	}
	if command := strings.Join(words, " "); !isShell {
		code = command + " " + code
	} else if command != "git" { // git hands its settings on to every git that the alias starts
		code = "git() { command " + command + ` "$@"; }; ` + code
	}
	r.nested(c, func() value.Value {
		r.stack, r.traits = append(slices.Clip(r.stack), key), slices.Concat(r.traits, r.in.Traits(c))
		return r.cmd.Script(shell.Script{Code: definition.With(code + ` "$@"`), Args: r.in.Args[at:]})
	})
}

// numberedSettings joins each GIT_CONFIG_KEY_n to its GIT_CONFIG_VALUE_n.
func numberedSettings(env map[string]value.Value) []value.Value {
	var settings []value.Value
	for n := 0; ; n++ {
		key, set := env["GIT_CONFIG_KEY_"+strconv.Itoa(n)]
		if !set {
			return settings
		}
		settings = append(settings, value.Join([]value.Value{key, env["GIT_CONFIG_VALUE_"+strconv.Itoa(n)]}, "="))
	}
}

// givenAlias reads alias.NAME=VALUE, bare as after -c or quoted as in GIT_CONFIG_PARAMETERS.
func givenAlias(settings []value.Value, name string) (value.Value, bool) {
	prefix := strings.ToLower("alias." + name + "=")
	for _, given := range slices.Backward(settings) {
		list := []string{given.Text}
		if strings.HasPrefix(given.Text, "'") {
			list = strings.Split(strings.ReplaceAll(given.Text, "'='", "="), "'")
		}
		for _, setting := range list {
			if len(setting) >= len(prefix) && strings.EqualFold(setting[:len(prefix)], prefix) {
				return given.With(setting[len(prefix):]), true
			}
		}
	}
	return value.Value{}, false
}
