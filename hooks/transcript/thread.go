package transcript

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/internal/textfile"
)

// maxInstructions is the size of the largest command or instruction file that is read.
const maxInstructions = 1 << 20

// Thread is a conversation whose rows come in order, and that a rewind cuts short.
type Thread struct {
	Began time.Time

	turns   []*threadTurn
	refused []string
}

type threadTurn struct {
	id string
	Builder
}

// Now is the builder of the current turn.
func (t *Thread) Now() *Builder {
	if len(t.turns) == 0 {
		t.turns = append(t.turns, &threadTurn{})
	}
	return &t.turns[len(t.turns)-1].Builder
}

// Prompt starts a turn with the human's words.
func (t *Thread) Prompt(id, text string) {
	if !isBlank(text) {
		question := t.Now().agentText
		t.turns = append(t.turns, &threadTurn{id: strings.Clone(id)})
		t.Now().HumanAnswered(id, question, text)
	}
}

// Turn is the id of the latest prompt.
func (t *Thread) Turn() string {
	t.Now()
	return t.turns[len(t.turns)-1].id
}

// Rewind takes back a prompt and all that follows it, and reports whether there was one.
func (t *Thread) Rewind(id string) bool {
	at := slices.IndexFunc(t.turns, func(turn *threadTurn) bool { return turn.id == id && id != "" })
	if at >= 0 {
		t.turns = t.turns[:at]
	}
	return at >= 0
}

// Demote is [Builder.Demote] for every turn.
func (t *Thread) Demote() {
	for _, turn := range t.turns {
		turn.Demote()
	}
}

// Answered notes what the human chose in a dialog about a call.
func (t *Thread) Answered(callID string, yes bool) {
	t.refused = slices.DeleteFunc(t.refused, func(id string) bool { return id == callID })
	if !yes {
		t.refused = append(t.refused, strings.Clone(callID))
	}
}

// Refused returns the calls to which the human has said no since it was last called.
func (t *Thread) Refused() (ids []string) {
	ids, t.refused = t.refused, nil
	return ids
}

// History is what the human said. A "/command" of theirs adopts its file, from the first of the host's
// folders that has one. Those of the instruction files that exist can only forbid.
func (t *Thread) History(folders []string, instructions ...string) call.History {
	var all []*Builder
	var files Builder
	for _, turn := range t.turns {
		all = append(all, &turn.Builder)
		for _, message := range turn.messages {
			files.Adopt(command(message.Text, folders))
		}
	}
	for _, file := range instructions {
		text, _ := textfile.Read(file, maxInstructions) // most are missing
		files.AddStanding(text)
	}
	return History(ChangedSince(t.Began), append(all, &files)...)
}

// command reads a command's file, since a transcript has that only with the output of other commands filled in.
func command(typed string, folders []string) (text, file string) {
	name, isCommand := strings.CutPrefix(typed, "/")
	name, _, _ = strings.Cut(strings.ReplaceAll(name, ":", "/"), " ")
	if !isCommand || !filepath.IsLocal(name) {
		return "", ""
	}
	for _, folder := range folders {
		for _, file := range []string{"commands/" + name + ".md", "commands/" + name + ".toml", "skills/" + name + "/SKILL.md"} {
			if text, err := textfile.Read(filepath.Join(folder, file), maxInstructions); err == nil {
				return text, filepath.Join(folder, file)
			}
		}
	}
	return "", ""
}
