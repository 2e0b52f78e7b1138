package pretool

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/hooks"
)

// Timeout is how many seconds a host gives the hook. The guard's own deadline is shorter.
const Timeout = 30

// Guard is the entry that sees every tool, and blocks the call when it fails.
func Guard(command string, args []string) Entry {
	return Entry{Event: Before, Type: "command", Command: command, Args: args, Timeout: Timeout, OnFailure: "block"}
}

// Observer is the entry that sees every tool's result. The host waits for it, and ignores its failure.
func Observer(event, command string, args []string) Entry {
	return Entry{Event: event, Type: "command", Command: command, Args: args, Timeout: Timeout}
}

// Quote makes a shell word of each text, whatever it holds.
func Quote(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return strings.Join(quoted, " ")
}

// Recovery says what to do when the hook is gone.
func Recovery(host, file string) string {
	return "sayso is missing or broken, so every tool is blocked. The human must install sayso again and run \"sayso install " +
		host + "\" in a terminal, or delete the entries that name sayso-hook from " + file + "."
}

// Install registers the entries in a settings file, and says what it did.
func Install(file string, entries ...Entry) ([]string, error) {
	return install(file, false, entries)
}

func install(file string, comments bool, entries []Entry) ([]string, error) {
	changed, err := register(file, comments, entries...)
	return report(changed, err, "registered the hook in "+file, "the hook is already registered in "+file)
}

// Uninstall removes sayso's entries from a settings file, and says what it did.
func Uninstall(file string) ([]string, error) { return uninstall(file, false) }

func uninstall(file string, comments bool) ([]string, error) {
	changed, err := register(file, comments)
	return report(changed, err, "removed the hook from "+file, "the hook is not registered in "+file)
}

func report(changed bool, err error, done, needless string) ([]string, error) {
	switch {
	case err != nil:
		return nil, err
	case changed:
		return []string{done}, nil
	default:
		return []string{needless}, nil
	}
}

// Examine returns sayso's entries in a settings file, and what is wrong with them.
// There should be one for [Before] and for each of the events after a call.
func Examine(host, file, project string, after ...string) (hooks.Health, []Entry) {
	health := hooks.Health{Payload: sample(Before, "Bash", project)}
	text, err := hooks.ReadFile(file)
	if err == nil && !strings.Contains(text, "sayso") {
		return health, nil
	}
	var entries []Entry
	if err == nil {
		entries, err = registered(text)
	}
	if err != nil {
		health.Report(fmt.Sprintf("the host cannot load %s: %v", file, err), "mend the file")
	}
	at := slices.IndexFunc(entries, func(e Entry) bool { return e.Event == Before })
	if at < 0 {
		return health, nil
	}

	health.Command = entries[at].argv()
	fault := entries[at].fault()
	if fault == "" && entries[at].OnFailure != "block" {
		fault = `lacks "onFailure": "block", so a crash lets the call run`
	}
	for _, event := range after {
		if fault == "" && !slices.ContainsFunc(entries, func(e Entry) bool { return e.Event == event && e.fault() == "" }) {
			fault = "has no working " + event + " entry, so sayso is not told when a call has run"
		}
	}
	if fault != "" {
		health.Report("the hook in "+file+" "+fault, "run `sayso install "+host+"`")
	}
	return health, entries
}

// fault says why the host would not wait for the entry at every call, if it would not.
func (e Entry) fault() string {
	switch {
	case e.Type != "command":
		return "has a bad value, so the host skips it"
	case e.Async:
		return "runs in the background, so it stops nothing"
	case !slices.Contains([]string{"", "*", ".*"}, e.Matcher):
		return "sees only the tools that match " + e.Matcher
	}
	return ""
}
