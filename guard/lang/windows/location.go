package windows

import (
	"path"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/value"
)

func isAbsolute(name string) bool {
	return strings.HasPrefix(name, "/") || hasDrive(name) || strings.HasPrefix(name, value.Unknown)
}

// absolute joins a folder and a path that may be relative to it.
func absolute(dir, name string) string {
	if isAbsolute(name) {
		return name
	} else if joined := dir + "/" + name; value.HasHole(joined) || strings.Contains(name, "..") {
		return joined
	}
	return path.Join(dir, name)
}

// moveTo changes the folder. Where there may be no such folder, it may stay as it was.
func (r *reader) moveTo(targets choice) {
	var moved choice
	for _, dir := range r.get(location) {
		for _, target := range targets {
			to := absolute(dir.Text, target.Text)
			if target.Glob {
				to = strings.NewReplacer("**", value.Unknown, "*", value.Name, "?", value.Name).Replace(to)
			}
			if !r.spend(len(to)) {
				return
			}
			moved = moved.or(text(to))
			if _, isFolder := r.session.Stat(to); !isFolder && to != value.Unknown {
				moved = moved.or(dir)
			}
		}
	}
	r.set(location, moved)
}

func (r *reader) pushLocation() {
	r.set(locations, combine(func(both []object) object {
		return arrayOf(append(slices.Clip(both[0].elements()), both[1])...)
	}, r.get(locations), r.get(location)))
}

func (r *reader) popLocation() {
	var to, rest choice
	for _, stack := range r.get(locations) {
		if n := len(stack.items); n > 0 {
			to, rest = to.or(stack.items[n-1]), rest.or(arrayOf(stack.items[:n-1]...))
		} else if rest = rest.or(stack); stack.sort == anArray {
			to = to.or(r.get(location)...)
		} else {
			to = to.or(unknown())
		}
	}
	r.set(location, to)
	r.set(locations, rest)
}
