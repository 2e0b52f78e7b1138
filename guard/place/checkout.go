package place

import (
	"slices"
	"strings"
)

// Checkout says where a folder lies among the worktrees of its repository.
type Checkout struct {
	Top  string   // of its worktree, or the folder itself outside a repository; with links followed
	Rest string   // from Top to the folder: empty, or with a slash before it
	All  []string // the tops of the repository's worktrees, the main one first
}

// CheckoutOf takes a folder for a worktree only if the repository says so too.
func CheckoutOf(dir string) Checkout {
	r := NewResolver(nil, ThisSystem, Folders{})
	folder := r.follow(r.system.split(dir), true)
	r.roots = &roots{main: r.repository(folder)}
	if r.roots.main == nil {
		return Checkout{Top: folder.String(), All: []string{folder.String()}}
	}
	c := Checkout{Top: r.roots.main.String(), All: r.worktrees()}
	c.Rest = strings.TrimPrefix(folder.String(), strings.TrimSuffix(c.Top, "/"))
	if _, linked := r.pointer(c.Top + "/.git"); !linked {
		c.All = slices.Insert(c.All, 0, c.Top)
	} else if !slices.Contains(c.All, c.Top) {
		c.All = []string{c.Top}
	}
	return c
}

// Twins are the folder and its like in each other worktree.
func (c Checkout) Twins() []string {
	twins := make([]string, len(c.All))
	for i, top := range c.All {
		twins[i] = strings.TrimSuffix(top, "/") + c.Rest
	}
	return twins
}
