package place

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/value"
)

// maxLinks is how many links Linux follows before it gives up.
const maxLinks = 40

// follow resolves links and ".." in the order in which the kernel would.
func (r *Resolver) follow(path steps, throughLast bool) steps {
	return r.followFrom(nil, path, throughLast)
}

// followFrom is follow for a path within a folder that has no links in it.
func (r *Resolver) followFrom(folder, path steps, throughLast bool) steps {
	done := append(make(steps, 0, len(folder)+len(path)), folder...)
	for links, present := 0, true; len(path) > 0; {
		step := path[0]
		path = path[1:]
		done = done.then(step)
		if present = present || step == ".."; !present || step == ".." {
			continue
		}
		found := r.lookAt(done)
		present = found.exists
		if found.link == "" || links == maxLinks || len(path) == 0 && !throughLast {
			continue
		}
		links++
		done = done[:len(done)-1]
		if r.system.isAbs(found.link) || strings.HasPrefix(found.link, value.Unknown) {
			done = done[:0]
		}
		path = append(r.system.split(found.link), path...)
	}
	return done
}

func (r *Resolver) lookAt(path steps) entry {
	if r.away {
		return entry{}
	}
	name := path.String()
	found, seen := r.seen[name]
	if seen || value.HasHole(name) {
		return found
	}
	if info, err := os.Lstat(name); err == nil {
		found = entry{exists: true, folder: info.IsDir()}
		// The links under /dev and /proc describe this process, not the one being judged.
		if info.Mode()&fs.ModeSymlink != 0 && !strings.HasPrefix(name, "/proc/") && !processDevices[name] {
			found.link, _ = os.Readlink(name)
		}
	}
	r.seen[name] = found
	return found
}

// asOnDisk gives a path the case that its names have on disk, by which git knows a file and undo restores it.
func (r *Resolver) asOnDisk(path steps) steps {
	var known steps
	for _, folder := range []steps{r.realHome, r.workspaceRoot()} {
		if len(folder) > len(known) && r.system.startsWith(path, folder) {
			known = folder
		}
	}
	path = slices.Concat(known, path[len(known):])
	for i := len(known); i < len(path) && r.lookAt(path[:i+1]).exists; i++ {
		entries, _ := os.ReadDir(path[:i].String()) // else the name stays as written
		if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == path[i] }) {
			continue
		}
		if at := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return strings.EqualFold(e.Name(), path[i]) }); at >= 0 {
			path[i] = entries[at].Name()
		}
	}
	return path
}

var processDevices = map[string]bool{"/dev/fd": true, "/dev/stdin": true, "/dev/stdout": true, "/dev/stderr": true}

// MaxEntries bounds how many files are looked at for one pattern or tree.
const MaxEntries = 20_000

// Matches lists what a pattern of fixed depth matches now, and reports whether there may be more.
func (r *Resolver) Matches(p *Path) (matches []string, truncated bool) {
	if !p.Pattern || p.Deep || p.Partial || r.away {
		return nil, false
	}
	pattern := r.system.split(p.Resolved)
	wild := slices.IndexFunc(pattern, needsMatching)
	matches = []string{pattern[:wild].String()}
	left := MaxEntries
	for _, step := range pattern[wild:] {
		var next []string
		for _, folder := range matches {
			for _, name := range namesIn(folder, step) {
				if left--; left < 0 {
					return next, true
				}
				next = append(next, path.Join(folder, name))
			}
		}
		matches = next
	}
	return matches, false
}

// namesIn lists the names in a folder that one step of a pattern matches.
func namesIn(folder, step string) (names []string) {
	// A name may hold wildcards of its own, as Next.js's [id] does.
	if _, err := os.Lstat(folder + "/" + step); err == nil {
		names = append(names, step)
	}
	if needsMatching(step) {
		entries, _ := os.ReadDir(folder) // the shell cannot list it either
		for _, entry := range entries {
			if entry.Name() != step && shellMatch(step, entry.Name()) {
				names = append(names, entry.Name())
			}
		}
	}
	return names
}

// holdsNow reports whether anything with the label lies beneath the folder.
func (r *Resolver) holdsNow(folder steps, label string) bool {
	s := r.subject(folder, nil, false)
	return slices.ContainsFunc(r.labels.named(label), func(p pattern) bool {
		if s.relation([]pattern{p}) != above {
			return false
		}
		var whole steps
		if p.home {
			whole = slices.Clone(r.realHome)
		}
		whole = append(whole, p.fixed()...)
		if len(whole) <= len(folder) {
			return true // home is known by two names of different depth
		}
		found, _ := fs.Glob(os.DirFS(folder.String()), strings.Join(whole[len(folder):], "/")) // the pattern has compiled
		return found != nil
	})
}

// addAliases labels the file that a guarded name links to, as when settings
// are kept in a dotfiles repository.
func (r *Resolver) addAliases(p *Path, path steps) {
	if r.aliases == nil {
		r.aliases = r.findAliases()
	}
	for label, targets := range r.aliases {
		for _, target := range targets {
			if r.system.startsWith(path, target) {
				p.Labels = include(p.Labels, label)
			} else if r.system.startsWith(target, path) {
				p.Holds = include(p.Holds, label)
			}
		}
	}
}

func (r *Resolver) findAliases() map[string][]steps {
	aliases := map[string][]steps{}
	for _, name := range r.labels.followed {
		base := r.workspaceRoot()
		if name.inHome {
			base = r.realHome
		}
		if r.away || len(base) == 0 {
			continue
		}
		for _, written := range r.actualNames(slices.Concat(base, name.steps)) {
			from := 0
			if r.system.startsWith(written, base) {
				from = len(base)
			}
			if target := r.followFrom(written[:from], written[from:], true); !slices.Equal(target, written) {
				aliases[name.label] = append(aliases[name.label], target)
			}
		}
	}
	return aliases
}
