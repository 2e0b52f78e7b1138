package claude

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/internal/textfile"
)

const maxSkillSize = 1 << 20

var (
	inlineCommand = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?s)```!(.*?)```|(?:^|\\s)!`([^`]+)`") })
	placeholder   = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\$ARGUMENTS\[(\d+)\]|\$(\d+)|\$ARGUMENTS|\$\{CLAUDE_(?:SKILL_DIR|PROJECT_DIR)\}`)
	})
)

// SkillCommands returns the shell commands that Claude Code runs when it loads the
// text of a skill or command: each !`command`, and each block that opens with ```!.
func SkillCommands(text string) (commands []string) {
	for _, match := range inlineCommand().FindAllStringSubmatch(strings.ReplaceAll(text, "\r\n", "\n"), -1) {
		commands = append(commands, strings.TrimSpace(match[1]+match[2]))
	}
	return commands
}

// inlineCommands finds a skill's files, fills in its arguments, and returns its commands. The host fires no hook for them.
func inlineCommands(skill, args, dir string, where folders) ([]call.Action, error) {
	var commands []call.Action
	for _, file := range where.skillFiles(skill, dir) {
		body, err := textfile.Read(file, maxSkillSize)
		if errors.Is(err, textfile.ErrTooLarge) || errors.Is(err, textfile.ErrNotRegular) {
			return nil, fmt.Errorf("the skill %s cannot be read: %w", skill, err)
		} else if err != nil {
			continue // the host cannot open it either
		}
		room := maxSkillSize
		words := strings.Fields(args)
		body = placeholder().ReplaceAllStringFunc(body, func(found string) string {
			value := map[string]string{"$ARGUMENTS": args, "${CLAUDE_SKILL_DIR}": filepath.Dir(file), "${CLAUDE_PROJECT_DIR}": where.project}[found]
			if n, err := strconv.Atoi(strings.Trim(found, "$ARGUMENTS[]")); err == nil {
				if value = found; n < len(words) {
					value = words[n]
				}
			}
			if room -= len(value); room < 0 {
				return ""
			}
			return value
		})
		if room < 0 {
			return nil, fmt.Errorf("the arguments of the skill %s expand to over %d bytes", skill, maxSkillSize)
		}
		for _, command := range SkillCommands(body) {
			commands = append(commands, call.Shell{Command: command})
		}
	}
	return commands, nil
}

// skillFiles lists every file that could define a skill or command, whether or not it exists.
func (f folders) skillFiles(skill, dir string) []string {
	skill = strings.TrimPrefix(strings.TrimSpace(skill), "/")
	roots := []string{f.config}
	for _, start := range append(f.addedByUser(), f.project, dir) {
		for at := start; at != filepath.Dir(at); at = filepath.Dir(at) {
			roots = append(roots, filepath.Join(at, ".claude"))
		}
	}
	var files []string
	add := func(root, skill string) {
		if path := filepath.FromSlash(strings.ReplaceAll(skill, ":", "/")); filepath.IsLocal(path) {
			files = append(files, filepath.Join(root, "skills", path, "SKILL.md"), filepath.Join(root, "commands", path+".md"))
		}
	}
	for _, root := range roots {
		add(root, skill)
	}

	// Plugins lie in cache/MARKET/PLUGIN/VERSION, and their skills answer to the bare name too.
	plugin, bare, qualified := strings.Cut(skill, ":")
	if !qualified {
		plugin, bare = "*", skill
	}
	cache := filepath.Join(f.config, "plugins", "cache")
	versions, _ := fs.Glob(os.DirFS(cache), "*/"+plugin+"/*") // a bad pattern names no plugin
	for _, version := range versions {
		add(filepath.Join(cache, version), bare)
	}
	slices.Sort(files)
	return slices.Compact(files)
}
