package effect

import (
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/lang/tasks"
	"github.com/sayso-guard/sayso/guard/program"
	"github.com/sayso-guard/sayso/guard/value"
)

// packageSelection is those of a workspace's packages in which a command's later clauses run.
type packageSelection struct {
	*tasks.Workspace
	members []*tasks.Member
}

// folderCost lets a call list about 60,000 folders.
const folderCost = 1024

// workspaceFiles implements [tasks.Files].
type workspaceFiles struct{ *run }

func (f workspaceFiles) Text(file string) string { return f.privateText(file) }

func (f workspaceFiles) Folders(dir string) (names []string) {
	if !f.spend(f.cmd.Site, folderCost) {
		return nil
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.Type() == fs.ModeDir && !f.places.Labels().IsGenerated(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names
}

// workspace is nil where there is none, or its files cannot be seen.
func (r *run) workspace(format string) *tasks.Workspace {
	switch {
	case r.packages.Workspace != nil:
	case r.where != "" || value.HasHole(r.cmd.Dir) || !strings.Contains(r.cmd.Dir, "/"):
	case format == "nx":
		r.packages.Workspace = tasks.FindNx(workspaceFiles{r}, r.cmd.Dir)
	default:
		r.packages.Workspace = tasks.FindWorkspace(workspaceFiles{r}, r.cmd.Dir)
	}
	return r.packages.Workspace
}

// selectsPackages adds those that the targets choose and the clause's args do not exclude.
func (r *run) selectsPackages(c *program.Clause) {
	in := r.in
	if rest := in.Select(program.Words{"$rest"}); c.As == "leading" && rest != nil {
		name, _, _ := strings.Cut(in.Name, " ")
		if in = r.programs.Parse(name, in.Args[:len(in.Args)-len(rest)]); !slices.Contains(in.Clauses(), c) {
			return
		}
	}
	runsThere := func(c *program.Clause) bool { return c.Do == "task" || c.Do == "exec" || c.Do == "code" }
	if !in.Applies(c) && c.With == nil || !slices.ContainsFunc(r.in.Clauses(), runsThere) || r.workspace(c.As) == nil {
		return
	}
	filters := itemsIn(in.Targets(c), c.As)
	for _, filter := range itemsIn(in.Select(c.Args), c.As) {
		filters = append(filters, "!"+filter)
	}
	r.packages.members = append(r.packages.members, r.packages.Select(filters, r.cmd.Dir)...)
}

// itemsIn takes apart Nx's lists.
func itemsIn(words []value.Value, format string) []string {
	if format != "nx" {
		return texts(words)
	}
	return strings.FieldsFunc(value.Join(words, ",").Text, func(c rune) bool { return c == ',' || c == ' ' })
}

// inPackages has an action done in the folder of each package that the command selects, if it selects any.
func inPackages(do func(*run, *program.Clause)) func(*run, *program.Clause) {
	return func(r *run, c *program.Clause) {
		if r.packages.members == nil {
			do(r, c)
			return
		}
		defer func(dir string) { r.cmd.Dir = dir }(r.cmd.Dir)
		for _, member := range r.packages.members {
			r.cmd.Dir = member.Dir
			do(r, c)
		}
	}
}

// stepsOf lists the tasks that a command runs in a workspace's packages; nil if it only runs its own folder's.
func (r *run) stepsOf(c *program.Clause, words []value.Value) (steps []tasks.Step) {
	members, names := r.packages.members, itemsIn(words, c.As)
	switch {
	case c.As == "turbo" && r.workspace(c.As) != nil:
		return r.packages.Turbo(names, members, r.cmd.Dir)
	case c.As == "nx" && r.workspace(c.As) != nil:
		if members == nil {
			members = []*tasks.Member{r.packages.At(r.cmd.Dir)}
		}
		return r.packages.Nx(names, members, value.Join(r.in.Select(c.To), "").Text)
	}
	for _, member := range members {
		for _, name := range names {
			steps = append(steps, tasks.Step{Dir: member.Dir, Task: name, Asked: true, Script: name})
		}
	}
	return steps
}
