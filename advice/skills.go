package advice

import (
	"os"
	"path"
	"path/filepath"

	"github.com/sayso-guard/sayso/advice/skills"
	"github.com/sayso-guard/sayso/hooks/hosts"
)

// skillFolders lists where a host keeps skills, in a project and in the home folder.
// For any other caller it lists them all.
func skillFolders(caller string) (project, user []string) {
	switch caller {
	case "claude":
		return []string{".claude/skills"}, []string{".claude/skills"}
	case "opencode":
		return []string{".opencode/skills", ".opencode/skill", ".claude/skills", ".agents/skills"},
			[]string{".config/opencode/skills", ".config/opencode/skill", ".claude/skills", ".agents/skills"}
	}
	project, user = skillFolders("opencode")
	return append(project, ".pi/skills", ".dsh/skills"), append(user, ".pi/agent/skills", ".dsh/skills", ".codex/skills")
}

// Skills returns the index of the skills that apply in the scope, a project's first.
func (s *Service) Skills(scope Scope) *skills.Index {
	dirs := s.projectDirs(scope.Dir)
	sources := skills.Sources{Paths: scope.SkillFiles}
	if len(dirs) > 0 {
		sources.Project = dirs[len(dirs)-1]
	}
	if scope.SkillFiles == nil {
		project, user := skillFolders(s.Caller)
		for _, dir := range dirs {
			for _, name := range project {
				sources.Paths = append(sources.Paths, filepath.Join(dir, name))
			}
		}
		for _, name := range user {
			sources.Paths = append(sources.Paths, s.userFolder(name))
		}
	}
	return s.skills.Index(sources)
}

// projectDirs lists dir and those above it as far as its repository's top. The home folder is no project.
func (s *Service) projectDirs(dir string) []string {
	if dir == "" || dir == s.App.Home {
		return nil
	}
	var dirs []string
	for at := dir; at != s.App.Home && at != filepath.Dir(at); at = filepath.Dir(at) {
		dirs = append(dirs, at)
		if _, err := os.Lstat(filepath.Join(at, ".git")); err == nil {
			return dirs
		}
	}
	return []string{dir}
}

// userFolder resolves a name such as ".claude/skills", which a variable may have moved out of the home folder.
func (s *Service) userFolder(name string) string {
	if moved, ok := hosts.Folders(s.Env)[path.Dir(name)]; ok {
		return filepath.Join(moved, path.Base(name))
	}
	return filepath.Join(s.App.Home, name)
}
