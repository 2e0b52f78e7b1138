package effect

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/sayso-guard/sayso/guard/leak"
	"github.com/sayso-guard/sayso/guard/value"
)

// findCommand is find's words, taken apart as bfs does it. That accepts all that GNU's and
// BSD's find do, and flags and paths anywhere among the tests. Claude Code's find is bfs.
type findCommand struct {
	starts     []value.Value
	expression []primary
	shallow    bool
	unknown    bool // some word may be an action of which nothing is known
}

// primary is an operator, option, test or action, with the words that it takes.
type primary struct {
	name string
	args []value.Value
}

func (p primary) value() value.Value {
	if len(p.args) == 0 {
		return value.Value{}
	}
	return p.args[0]
}

// The primaries that take no word, and those that take one.
const (
	findSwitches = `( ) ! , -not -a -and -o -or -exclude -help --help -version --version
		-color -nocolor -daystart -follow -ignore_readdir_race -noignore_readdir_race -mount -noerror -nohidden -noleaf
		-status -unique -warn -nowarn -xdev -acl -capable -empty -executable -readable -writable -false -true -hidden
		-nogroup -nouser -sparse -xattr -delete -rm -ls -print -print0 -printx -prune -quit`
	findValued = `-files0-from -maxdepth -mindepth -regextype -context -flags -fstype -gid -uid -group -user -inum -links
		-name -iname -lname -ilname -path -ipath -wholename -iwholename -regex -iregex -perm -samefile -size -type -xtype
		-used -xattrname -limit -printf -fls -fprint -fprint0`
)

var (
	findPrimaries = sync.OnceValues(func() (switches, valued []string) {
		return strings.Fields(findSwitches), strings.Fields(findValued)
	})
	findTimeTest = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^-([aBcm](min|time)|[aBcm]?(newer|since)|newer[aBcm][aBcmt])$`)
	})
)

func parseFind(words []value.Value) (c findCommand) {
	for len(words) > 0 {
		word := words[0]
		count, known := findArity(word.Text, words[1:])
		count = min(count, len(words)-1)
		p := primary{word.Text, words[1 : 1+count]}
		words = words[1+count:]
		switch last, isFlags := findFlags(word.Text); {
		case known:
			c.note(p)
		case isFlags:
			if slices.Contains([]string{"f", "D", "S", "j"}, last) && len(words) > 0 {
				if last == "f" {
					c.starts = append(c.starts, words[0])
				}
				words = words[1:]
			}
		case len(word.Text) > 1 && word.Text[0] == '-':
			c.unknown = true
		default:
			// Past the first word, a variable is as likely to hold tests and actions as a path.
			c.unknown = c.unknown || strings.HasPrefix(word.Text, value.Unknown) && (c.starts != nil || c.expression != nil)
			c.starts = append(c.starts, word)
		}
	}
	if c.starts == nil {
		c.starts = []value.Value{value.Of(".")}
	}
	return c
}

func (c *findCommand) note(p primary) {
	switch p.name {
	case "-maxdepth":
		c.shallow = p.value().Text == "1"
	case "-files0-from":
		c.starts = append(c.starts, value.From())
	case "-exec", "-execdir", "-ok", "-okdir":
		if end := commandEnd(p.args); end >= 0 {
			p.args = p.args[:end]
		}
	}
	c.expression = append(c.expression, p)
}

// findArity says how many of the following words a primary takes.
func findArity(name string, following []value.Value) (count int, known bool) {
	switches, valued := findPrimaries()
	switch {
	case slices.Contains(switches, name):
		return 0, true
	case name == "-fprintf":
		return 2, true
	case name == "-depth" || name == "-exit": // with a number or without
		if len(following) > 0 && strings.Trim(following[0].Text, "+-0123456789") == "" {
			return 1, true
		}
		return 0, true
	case name == "-exec" || name == "-execdir" || name == "-ok" || name == "-okdir":
		if end := commandEnd(following); end >= 0 {
			return end + 1, true
		}
		return len(following), true
	case slices.Contains(valued, name) || strings.HasPrefix(name, "-") && findTimeTest().MatchString(name):
		return 1, true
	}
	return 0, false
}

// commandEnd finds the word that ends the command of -exec, or returns -1.
func commandEnd(words []value.Value) int {
	for i, word := range words {
		if word.Text == ";" || word.Text == "+" && i > 0 && words[i-1].Text == "{}" {
			return i
		}
	}
	return -1
}

// findFlags reads a cluster such as -Lx, -O3 or -Ef, and returns what follows its switches.
func findFlags(word string) (last string, ok bool) {
	letters, ok := strings.CutPrefix(word, "-")
	last = strings.TrimLeft(letters, "HLPEXdsx")
	return last, ok && letters != "" &&
		slices.Contains([]string{"", "-", "f", "D", "S", "j", "O", "Ofast"}, strings.TrimRight(last, "0123456789"))
}

// leavesOut reads the usual ways to keep files from find's actions: a depth, "TEST -prune -o", and
// "! TEST" where no alternative or earlier action could let the file in after all.
func (c *findCommand) leavesOut() selection {
	s := selection{anyCase: true}
	name := func(i int) string { return c.expression[min(max(i, 0), len(c.expression)-1)].name }
	var negated []primary
	depth, acted := 0, false
	for i, p := range c.expression {
		switch p.name {
		case "(":
			depth++
		case ")":
			depth--
		case "-maxdepth":
			s.Depth, _ = strconv.Atoi(p.value().Text)
		case "-o", "-or", ",":
			if depth == 0 && name(i-1) != "-prune" {
				return selection{anyCase: true, Reach: leak.Reach{Depth: s.Depth}}
			}
		case "-exec", "-execdir", "-ok", "-okdir", "-print", "-print0", "-printf":
			acted = true
		case "-name", "-path", "-wholename":
			isNegated := name(i-1) == "!" || name(i-1) == "-not"
			switch prunes := name(i+1) == "-prune"; {
			case depth > 0 || acted || !p.value().Known() || isNegated == prunes:
			case isNegated && name(i-2) != "!":
				negated = append(negated, p)
			case prunes && p.name == "-name":
				s.ExcludeFolders = append(s.ExcludeFolders, p.value().Text)
			case prunes:
				s.ExcludePaths = append(s.ExcludePaths, p.value().Text+"/*")
			}
		}
	}
	for _, p := range negated {
		if p.name == "-name" {
			s.Exclude = append(s.Exclude, p.value().Text)
		} else {
			s.ExcludePaths = append(s.ExcludePaths, p.value().Text)
		}
	}
	return s
}
