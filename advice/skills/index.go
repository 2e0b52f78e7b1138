package skills

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sayso-guard/sayso/advice/advisor"
	"github.com/sayso-guard/sayso/advice/words"
	"github.com/sayso-guard/sayso/internal/paths"
)

const (
	maxDepth   = 4 // folders below a root
	maxFolders = 20_000
)

// Sources says where to look. Of two skills with one name, the first found counts.
type Sources struct {
	Paths   []string // folders to search, or the files of single skills
	Project string   // a skill inside this folder is the project's, and may not link out of it
}

// Index is the skills that a model may be given. It is safe for concurrent use.
type Index struct {
	Skills   []Skill
	Problems []string // a line for each SKILL.md that was left out as unreadable

	sources Sources
	words   *words.Index
	built   time.Time
	folders map[string]time.Time // modification times, which change when a skill is added or removed
}

// Scan reads every skill.
func Scan(sources Sources) *Index {
	s := scanner{
		Index:   &Index{sources: sources, built: time.Now(), folders: map[string]time.Time{}},
		names:   map[string]bool{noSkill: true},
		visited: map[visit]bool{},
	}
	s.resolvedProject = resolve(sources.Project)
	for _, path := range sources.Paths {
		project := paths.Within(path, sources.Project)
		if strings.EqualFold(filepath.Ext(path), ".md") {
			s.add(path, resolve(path), project)
		} else {
			s.walk(path, resolve(path), project, 0)
		}
	}
	texts := make([]string, len(s.Skills))
	for i, skill := range s.Skills {
		texts[i] = skill.Name + " " + skill.Description
	}
	s.words = words.NewIndex(texts)
	return s.Index
}

type scanner struct {
	*Index
	resolvedProject string
	names           map[string]bool
	visited         map[visit]bool
}

// visit includes the origin, because a folder refused as a project's link may be valid as the user's own.
type visit struct {
	folder  string
	project bool
}

// walk looks for skills in a folder; resolved is its path with symbolic links followed.
func (s *scanner) walk(folder, resolved string, project bool, depth int) {
	if depth > maxDepth || resolved != "" && s.visited[visit{resolved, project}] || len(s.visited) >= maxFolders {
		return
	}
	s.visited[visit{resolved, project}] = true
	entries, _ := os.ReadDir(folder)
	locate := func(entry fs.DirEntry) (string, string) {
		path := filepath.Join(folder, entry.Name())
		if entry.Type()&fs.ModeSymlink != 0 {
			return path, resolve(path)
		}
		return path, filepath.Join(resolved, entry.Name())
	}
	if i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return strings.EqualFold(e.Name(), "SKILL.md") }); i >= 0 {
		path, resolved := locate(entries[i])
		s.add(path, resolved, project)
		return
	}
	s.folders[folder] = modTime(folder)
	for _, entry := range entries {
		if entry.Type()&(fs.ModeDir|fs.ModeSymlink) != 0 && entry.Name() != "node_modules" && entry.Name() != ".git" {
			path, resolved := locate(entry)
			s.walk(path, resolved, project, depth+1)
		}
	}
}

func (s *scanner) add(path, resolved string, project bool) {
	skill, _, err := Read(path)
	if err == nil && project && !paths.Within(resolved, s.resolvedProject) {
		err = errors.New("it links out of the project")
	}
	if err != nil {
		s.Problems = append(s.Problems, fmt.Sprintf("%q was left out: %v", path, withoutPath(err)))
		return
	}
	if !s.names[skill.Name] && !skill.manual {
		skill.Project = project
		s.Skills = append(s.Skills, skill)
	}
	s.names[skill.Name] = true
}

// resolve returns "" for a path that leads nowhere.
func resolve(path string) string {
	resolved, _ := filepath.EvalSymlinks(path)
	return resolved
}

func withoutPath(err error) error {
	if pathError, found := errors.AsType[*fs.PathError](err); found {
		return pathError.Err
	}
	return err
}

func modTime(path string) time.Time {
	if info, err := os.Stat(path); err == nil {
		return info.ModTime()
	}
	return time.Time{}
}

// Shortlist returns up to twelve skills for Jev to judge.
func (x *Index) Shortlist(task string) advisor.Shortlist {
	return advisor.Shortlist{
		Kind:       "skill",
		Question:   "Does `task` ask for the activity that this skill performs and the product it makes? A shared topic is not enough.",
		Candidates: x.candidates(x.words.Shortlist(task, maxShortlist)),
	}
}

// Matches returns the twelve skills that share the most with the task's words.
func (x *Index) Matches(task string) []advisor.Candidate {
	return x.candidates(x.words.Matches(task, maxShortlist))
}

const maxShortlist = 12

func (x *Index) candidates(positions []int) []advisor.Candidate {
	candidates := make([]advisor.Candidate, len(positions))
	for i, position := range positions {
		skill := x.Skills[position]
		candidates[i] = advisor.Candidate{Name: skill.Name, Description: skill.Description, Path: skill.Path}
	}
	return candidates
}

// maxAge bounds how long an edited description goes unseen. Checking every
// file on each look-up would take longer than the look-up itself.
const maxAge = time.Minute

// Cache keeps the last index. The zero value is ready, and safe for concurrent use.
type Cache struct {
	mu   sync.Mutex
	last *Index
}

// Index returns the index of the sources, scanning again if a skill came or went, or a minute has passed.
func (c *Cache) Index(sources Sources) *Index {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.last == nil || !c.last.isFresh(sources) {
		c.last = Scan(sources)
	}
	return c.last
}

func (x *Index) isFresh(sources Sources) bool {
	for folder, then := range x.folders {
		if !modTime(folder).Equal(then) {
			return false
		}
	}
	return time.Since(x.built) < maxAge && sources.Project == x.sources.Project && slices.Equal(sources.Paths, x.sources.Paths)
}
