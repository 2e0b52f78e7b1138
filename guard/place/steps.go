package place

import (
	"cmp"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/value"
	"github.com/sayso-guard/sayso/internal/paths"
)

// System is how an operating system spells paths.
type System struct {
	IgnoresCase bool
	Windows     bool // backslashes separate, and /c/ is Git Bash's name for C:
}

// ThisSystem is the system that the program runs on.
var ThisSystem = System{
	IgnoresCase: paths.IgnoreCase,
	Windows:     runtime.GOOS == "windows",
}

// steps is an absolute path, a name a step. It may begin with a drive or a hole.
type steps []string

// hasDrive is true on every system, since Windows programs run under WSL too.
func hasDrive(name string) bool {
	if len(name) < 2 || name[1] != ':' || !isLetter(name[0]) {
		return false
	}
	return len(name) == 2 || name[2] == '/' || name[2] == '\\'
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func (s System) isAbs(name string) bool {
	return strings.HasPrefix(name, "/") || hasDrive(name) || s.Windows && strings.HasPrefix(name, `\`)
}

// split leaves ".." in place, because what it means depends on links.
func (s System) split(name string) steps {
	if s.Windows || hasDrive(name) {
		name = strings.ReplaceAll(name, `\`, "/")
	}
	if len(name) > 4 && (name[:4] == "//?/" || name[:4] == "//./") && hasDrive(name[4:]) {
		name = name[4:]
	}
	split := steps(slices.DeleteFunc(strings.Split(name, "/"), func(step string) bool { return step == "" || step == "." }))
	if s.Windows && strings.HasPrefix(name, "/") && len(split) > 0 && len(split[0]) == 1 && isLetter(split[0][0]) {
		split[0] += ":"
	}
	if len(split) > 0 && hasDrive(split[0]) {
		split[0] = strings.ToUpper(split[0])
	}
	for i := 1; s.Windows && i < len(split); i++ {
		split[i] = windowsName(split[i])
	}
	return split
}

// windowsName is the file that Windows opens for a name: it drops a stream such as "::$DATA", and dots and spaces at the end.
func windowsName(name string) string {
	file, _, _ := strings.Cut(name, ":")
	return cmp.Or(strings.TrimRight(file, ". "), name)
}

// usual is a path under the name that patterns use. macOS has /etc, /tmp and /var in /private, and most of the disk again in /System/Volumes/Data.
func (p steps) usual() steps {
	is := func(i int, name string) bool { return i < len(p) && strings.EqualFold(p[i], name) }
	if is(0, "System") && is(1, "Volumes") && is(2, "Data") {
		p = p[3:]
	}
	if is(0, "private") && (is(1, "etc") || is(1, "tmp") || is(1, "var")) {
		return p[1:]
	}
	return p
}

// fold is the spelling in which paths are compared with patterns.
func (s System) fold(path steps) steps {
	if !s.IgnoresCase && (len(path) == 0 || !hasDrive(path[0])) {
		return path
	}
	return lower(path)
}

func lower(path steps) steps {
	folded := make(steps, len(path))
	for i, step := range path {
		folded[i] = strings.ToLower(step)
	}
	return folded
}

// startsWith reports whether the path's first steps are the folder's.
func (s System) startsWith(path, folder steps) bool {
	return len(path) >= len(folder) && slices.EqualFunc(path[:len(folder)], folder, func(a, b string) bool {
		return a == b || s.IgnoresCase && strings.EqualFold(a, b)
	})
}

func (p steps) String() string {
	switch {
	case len(p) == 1 && hasDrive(p[0]):
		return p[0] + "/"
	case len(p) > 0 && (hasDrive(p[0]) || p.startsUnknown()):
		return strings.Join(p, "/")
	default:
		return "/" + strings.Join(p, "/")
	}
}

func (p steps) startsUnknown() bool {
	return len(p) > 0 && strings.HasPrefix(strings.TrimLeft(p[0], value.Name), value.Unknown)
}

// then takes one more step.
func (p steps) then(step string) steps {
	switch {
	case step != "..":
		return append(p, step)
	case len(p) == 0 || len(p) == 1 && hasDrive(p[0]):
		return p
	case strings.Contains(p[len(p)-1], value.Unknown):
		return steps{value.Unknown} // nobody knows how deep that step was
	default:
		return p[:len(p)-1]
	}
}

func (p steps) clean() steps {
	cleaned := make(steps, 0, len(p))
	for _, step := range p {
		cleaned = cleaned.then(step)
	}
	return cleaned
}

// withoutWildcardTail turns a pattern for everything in a folder into the folder.
func (p steps) withoutWildcardTail() steps {
	for len(p) > 0 && matchesEverything(p[len(p)-1]) {
		p = p[:len(p)-1]
	}
	return p
}

func matchesEverything(step string) bool {
	step = strings.Replace(strings.Replace(step, "[!.]", "", 1), "[^.]", "", 1)
	return strings.Contains(step, "*") && strings.Trim(strings.TrimPrefix(step, "."), "*?") == ""
}

func hasWildcard(step string) bool { return strings.ContainsAny(step, "*?[") }

// needsMatching is also true of a name in which the shell has escaped a sign.
func needsMatching(step string) bool { return strings.ContainsAny(step, `*?[\`) }

// shellMatch matches as a shell does, where no wildcard stands for a leading dot.
func shellMatch(pattern, name string) bool {
	if strings.HasPrefix(name, ".") && !strings.HasPrefix(pattern, ".") {
		return false
	}
	if paths.IgnoreCase { // as PowerShell and cmd match, and Bash with nocaseglob
		pattern, name = strings.ToLower(pattern), strings.ToLower(name)
	}
	matched, _ := path.Match(strings.ReplaceAll(pattern, "[!", "[^"), name)
	return matched
}
