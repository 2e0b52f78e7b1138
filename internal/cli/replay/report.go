package replay

import (
	"fmt"
	"io"
	"text/tabwriter"
)

// shownConversations is how many the text lists. The JSON has them all.
const shownConversations = 20

// Report is what would have been stopped. Its text is masked.
type Report struct {
	Files int `json:"files"`
	Counts
	Rules         []*Rule         `json:"rules"`         // the most frequent first
	Conversations []*Conversation `json:"conversations"` // the most stopped first
	Suggestions   []*Suggestion   `json:"suggestions"`   // the best first
	Unread        []string        `json:"-"`             // the files that could not be read to their end, and why
}

// Counts says how many calls there were, and how many of them were stopped.
type Counts struct {
	Calls  int `json:"calls"`
	Denied int `json:"denied"` // by a hard rule
	Gated  int `json:"gated"`  // they needed the human's say-so, which Jev may have found

	Prompts int `json:"prompts"` // the gated calls that would have asked with no key, given a yes to each
}

// Suggestion is an exception, and how many prompts it would have saved.
type Suggestion struct {
	Exception string `json:"exception"` // as it would stand in config.toml
	Prompts   int    `json:"prompts"`
}

// Rule is a rule and the calls that met it.
type Rule struct {
	ID      string `json:"id"`
	Level   string `json:"level"`
	Reason  string `json:"reason"`
	Calls   int    `json:"calls"`
	Example string `json:"example"`

	order int // of the example's call
}

// Conversation is one conversation with its subagents.
type Conversation struct {
	Host    string `json:"host"`
	ID      string `json:"id"`
	Project string `json:"project"`
	Counts
	Rules map[string]int `json:"rules"` // how many calls met each
}

// Write prints the report as tables.
func (r *Report) Write(out io.Writer) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "Calls\t%d\tin %d conversation(s)\n", r.Calls, len(r.Conversations))
	share := func(n int) float64 { return 100 * float64(n) / float64(max(r.Calls, 1)) }
	fmt.Fprintf(w, "Denied\t%d\t%.1f%%, by a hard rule\n", r.Denied, share(r.Denied))
	fmt.Fprintf(w, "Gated\t%d\t%.1f%%, to run only on your say-so\n", r.Gated, share(r.Gated))
	fmt.Fprintf(w, "Prompts\t%d\t%.1f%%, with no key, after your plain requests and earlier answers\n", r.Prompts, share(r.Prompts))
	if len(r.Rules) == 0 {
		return w.Flush()
	}

	fmt.Fprintln(w, "\nCALLS\tRULE\tLEVEL\tEXAMPLE")
	for _, rule := range r.Rules {
		fmt.Fprintf(w, "%d\t%s\t%s\t%s\n", rule.Calls, rule.ID, rule.Level, rule.Example)
	}
	fmt.Fprintln(w, "\nDENIED\tGATED\tPROMPTS\tCALLS\tHOST\tCONVERSATION\tPROJECT")
	for i, c := range r.Conversations {
		if c.Denied+c.Gated == 0 {
			break
		} else if i == shownConversations {
			fmt.Fprintln(w, "… --json lists the rest.")
			break
		}
		fmt.Fprintf(w, "%d\t%d\t%d\t%d\t%s\t%s\t%s\n", c.Denied, c.Gated, c.Prompts, c.Calls, c.Host, c.ID, c.Project)
	}
	for _, s := range r.Suggestions {
		fmt.Fprintf(w, "\n# In ~/.config/sayso/config.toml, this would have saved %d prompts:\n%s", s.Prompts, s.Exception)
	}
	return w.Flush()
}
