package facts

import (
	"context"
	"errors"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"

	"github.com/sayso-guard/sayso/guard/effect"
	"github.com/sayso-guard/sayso/guard/place"
	"github.com/sayso-guard/sayso/guard/value"
	"github.com/sayso-guard/sayso/internal/git"
)

// checkout is a worktree, asked about from its top, so that git's names start there.
type checkout struct {
	git.Repository
	places *place.Resolver
}

func (g Gatherer) checkoutOf(dir string) (checkout, bool) {
	top, ok := place.NewResolver(g.Labels, place.ThisSystem, place.Folders{}).Repository(dir)
	places := place.NewResolver(g.Labels, place.ThisSystem, place.Folders{Home: g.Home, Project: top})
	return checkout{git.Repository{Dir: top, Home: g.Home}, places}, ok
}

// isOutput reports whether a file that git does not track can be made again.
func (c checkout) isOutput(name string) bool {
	file := c.places.Resolve(c.Dir, value.Of(name), place.Reading)
	return (file.Is("generated") || file.Is("output")) && !file.Is("secret") && !file.Is("database")
}

// maxPathspecs keeps a command line short. With more, every untracked file counts.
const maxPathspecs = 500

// replaced lists the files that git does not track, and that would make way for those of the commit.
// Unless it is forced, git refuses to touch any but the ignored ones.
func (c checkout) replaced(ctx context.Context, e effect.Effect, commit, pathspec string) ([]string, error) {
	// Comparing two commits needs neither the index nor the files, so the usual answer is a quick one.
	blobs, err := c.incoming(ctx, "A", pathspec, head, commit)
	var obstacles []string
	for name := range blobs {
		if obstacle := c.inTheWayOf(name); obstacle != "" && !c.isOutput(obstacle) {
			obstacles = append(obstacles, obstacle)
		}
	}
	if err != nil || obstacles == nil {
		return nil, err
	}
	if e.Has("merges") { // it does not bring back what this side has deleted
		if changed, err := c.incoming(ctx, "AM", pathspec, "--merge-base", head, commit); err == nil {
			obstacles = slices.DeleteFunc(obstacles, func(name string) bool { return blobs[name] != "" && changed[name] == "" })
		}
	}
	if len(obstacles) == 0 {
		return nil, nil
	}
	args := []string{"--literal-pathspecs", "ls-files", "-z", "--others"}
	if e.Has("routine") {
		args = append(args, "--ignored", "--exclude-standard")
	}
	if slices.Sort(obstacles); len(obstacles) <= maxPathspecs {
		args = append(append(args, "--"), obstacles...)
	}
	names, err := c.Names(ctx, args...)
	if err != nil || len(names) > maxPathspecs {
		return names, err
	}
	ids := map[string]string{}
	for _, name := range names {
		ids[name] = blobs[name]
	}
	return c.Differing(ctx, ids), nil
}

// incoming returns the id of each file that the second commit has added (A) or modified (M).
func (c checkout) incoming(ctx context.Context, kinds, pathspec string, commits ...string) (map[string]string, error) {
	fields, err := c.WithoutIndex().Names(ctx, slices.Concat([]string{"diff-tree", "-r", "-z", "--no-renames", "--diff-filter=" + kinds}, commits, []string{"--", pathspec})...)
	blobs := map[string]string{}
	for i := 0; i+1 < len(fields); i += 2 { // ":MODE MODE ID ID KIND", then the name
		if entry := strings.Fields(fields[i]); len(entry) == 5 && entry[1] != git.Submodule {
			blobs[fields[i+1]] = entry[3]
		}
	}
	return blobs, err
}

// inTheWayOf returns what lies at the name, or the file that lies where it needs a folder.
func (c checkout) inTheWayOf(name string) string {
	_, err := os.Lstat(c.Dir + "/" + name)
	switch {
	case err == nil:
		return name
	case errors.Is(err, syscall.ENOTDIR) && strings.Contains(name, "/"):
		return c.inTheWayOf(path.Dir(name))
	}
	return ""
}

// broughtIn lists the commits whose files an effect brings in.
func broughtIn(e effect.Effect) (commits []string) {
	words := strings.Fields(e.Name)
	switch {
	case e.Has("refspec") && len(words) == 2:
		branch, _, _ := strings.Cut(strings.TrimPrefix(words[1], "+"), ":")
		return []string{strings.TrimPrefix(words[0]+"/"+branch, "./")}
	case e.Has("refspec") || len(words) == 0 && !e.Has("reverts"):
		return []string{"@{upstream}"}
	}
	for _, word := range words {
		if dots := strings.LastIndex(word, ".."); dots >= 0 {
			word = word[dots+2:]
		}
		if word == "" || value.HasHole(word) {
			continue
		}
		if e.Has("reverts") {
			word += "^"
		}
		commits = append(commits, word)
	}
	return commits
}

// replacedBy is [checkout.replaced] for a word of the command, which git may take for a remote's branch.
func (c checkout) replacedBy(ctx context.Context, e effect.Effect, name, pathspec string) ([]string, error) {
	if name == "-" {
		name = "@{-1}"
	} else if strings.HasPrefix(name, "-") {
		return nil, errors.New("an option is no commit")
	}
	names, err := c.replaced(ctx, e, name, pathspec)
	if err == nil || !e.Has("leaves") {
		return names, err
	}
	if guessed, _ := c.Run(ctx, "for-each-ref", "--count=1", "--format=%(refname)", "refs/remotes/*/"+name); guessed != "" {
		return c.replaced(ctx, e, guessed, pathspec)
	}
	return nil, err
}

// ignored lists the ignored files and folders that cannot be made again. A folder's name ends in a slash.
func (c checkout) ignored(ctx context.Context) ([]string, error) {
	names, err := c.Names(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory", "--no-empty-directory")
	var kept []string
	for i, name := range names {
		// git lists a folder that holds only ignored files, and then those files too.
		if listsContents := i+1 < len(names) && strings.HasSuffix(name, "/") && strings.HasPrefix(names[i+1], name); !listsContents && !c.isOutput(name) {
			kept = append(kept, name)
		}
	}
	return kept, err
}

// outsideCone lists the ignored files in the folders that a sparse checkout would remove.
func (c checkout) outsideCone(ctx context.Context, e effect.Effect) ([]string, error) {
	var cone []string
	for folder := range strings.FieldsSeq(e.Name) {
		cone = append(cone, c.places.Resolve(e.Site.Dir, value.Of(folder), place.Reading).Resolved)
	}
	if e.Has("append") {
		listed, _ := c.Run(ctx, "-c", "core.quotePath=false", "sparse-checkout", "list") // it fails when the checkout is whole
		for folder := range strings.Lines(listed) {
			cone = append(cone, path.Join(c.Dir, strings.TrimSuffix(folder, "\n")))
		}
	}
	names, err := c.ignored(ctx)
	return slices.DeleteFunc(names, func(name string) bool {
		parent := path.Dir(path.Join(c.Dir, name))
		return parent == c.Dir || slices.ContainsFunc(cone, func(folder string) bool { return overlap(parent, folder) })
	}), err
}
