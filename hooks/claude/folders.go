package claude

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/guard/place"
	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/internal/paths"
)

// folders are where the host keeps things for one conversation.
type folders struct {
	home, project string
	config        string // ~/.claude
	store         string // the project's transcripts and memory
}

// locate finds a moved config folder from the transcript's path, which no variable of a project can change.
func locate(home, project, transcript string) folders {
	f := folders{home: home, project: project, config: configDir(home)}
	if store := filepath.Dir(paths.Absolute(transcript)); filepath.Base(filepath.Dir(store)) == "projects" {
		f.store, f.config = store, filepath.Dir(filepath.Dir(store))
	} else {
		f.store = filepath.Join(f.config, "projects", slug(project))
	}
	return f
}

const usualDir = ".claude"

func configDir(home string) string { return filepath.Join(home, usualDir) }

// slug is the host's name for a project's folder.
func slug(path string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '-'
	}, path)
}

func (f folders) expand(path string) string { return paths.ExpandHome(path, f.home) }

// scratch lists the plan and memory folders. Memory belongs to the repository, so a conversation
// in a subfolder or worktree uses that of the main worktree, or of an ancestor. The call in hand reveals which.
func (f folders) scratch(input string) []string {
	store, projects := f.store, filepath.Dir(f.store)
	for _, rest := range strings.Split(filepath.ToSlash(input), "/projects/")[1:] {
		owner, rest, _ := strings.Cut(rest, "/")
		if strings.HasPrefix(rest, "memory") && f.sharesMemoryWith(owner) {
			store = filepath.Join(projects, owner)
			break
		}
	}
	return []string{filepath.Join(f.config, "plans"), filepath.Join(store, "memory")}
}

func (f folders) sharesMemoryWith(owner string) bool {
	return owner != "" && strings.HasPrefix(filepath.Base(f.store), owner+"-") || owner == slug(place.CheckoutOf(f.project).All[0])
}

// scratchpad is named for the conversation, so a variable that moves tmp opens no existing folder.
func (f folders) scratchpad(tmp, session string) string {
	return filepath.Join(tmp, fmt.Sprint("claude-", os.Getuid()), filepath.Base(f.store), slug(session))
}

func (f folders) addedByUser() []string {
	return f.addedIn(filepath.Join(f.config, "settings.json"))
}

// addedIn lists the folders that a settings file adds to the workspace.
func (f folders) addedIn(settings string) []string {
	text, _ := hooks.ReadFile(settings) // what cannot be read adds nothing
	var dirs []string
	for _, dir := range gjson.Get(text, "permissions.additionalDirectories").Array() {
		dirs = append(dirs, paths.Resolve(dir.Str, f.project, f.home))
	}
	return dirs
}

// projectSettings are the settings files that come with a project.
func projectSettings(project string) []string {
	return []string{filepath.Join(project, ".claude", "settings.json"), filepath.Join(project, ".claude", "settings.local.json")}
}
