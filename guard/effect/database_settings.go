package effect

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/place"
	"github.com/sayso-guard/sayso/guard/program"
	"github.com/sayso-guard/sayso/guard/value"
	"github.com/sayso-guard/sayso/internal/textfile"
)

// setting is one value in a framework's settings. It may be a secret: only a [database] is ever made of it.
type setting struct {
	keys  []string // in lower case, from the top of the file
	group int      // the same for the fields of one object
	text  string   // with ${NAME:-default} for a variable
}

func (s setting) key() string { return s.keys[len(s.keys)-1] }

// frameworkSettings are the files that a "configure" clause names.
type frameworkSettings struct {
	files     [][]setting
	areLowest bool // the usual variables outrank them
}

// frameworkSettings reads the files of the command's first "configure" clause.
func (r *run) frameworkSettings() (found frameworkSettings) {
	folder, clauses := cmp.Or(r.cmd.Env[loadFolder].Text, r.cmd.Dir), r.in.Clauses()
	at := slices.IndexFunc(clauses, func(c *program.Clause) bool { return c.Do == "configure" })
	if at < 0 || r.where != "" && r.service == nil {
		return found
	}
	c := clauses[at]
	section := cmp.Or(append(texts(r.in.Select(c.Args)), r.in.Identity()["environment"], "development")...)
	for _, name := range r.in.Targets(c) {
		name.Text = r.places.Join(folder, strings.ReplaceAll(name.Text, "{}", section))
		names := []string{name.Text}
		if here := cmp.Or(r.outside, r.places); name.Glob {
			names, _ = here.Matches(here.Resolve("", name, place.Reading))
		}
		for _, name := range names {
			found.files = append(found.files, inSection(readSettings(name, r.privateText(name)), strings.ToLower(section)))
		}
	}
	found.areLowest = c.As == "defaults"
	return found
}

// privateText is a file's text once the call's earlier writes are done. Unlike a script, it is shown to nobody.
func (r *run) privateText(name string) string {
	if written := r.written[name]; written != nil && written.replaced {
		return r.join(written.pieces, "\n").Text
	}
	text, _ := textfile.Read(name, maxDotenvBytes)
	if !r.spend(r.cmd.Site, len(text)) {
		return ""
	}
	return text
}

func readSettings(name, text string) []setting {
	switch format := path.Ext(name); {
	case text == "":
		return nil
	case format == ".yml", format == ".yaml", format == ".json", format == ".toml":
		var f flattener
		f.add(nil, 0, parseSettings(format, withoutRuby(text)))
		return f.settings
	case format == ".ini", format == ".properties", format == ".conf":
		return settingsInLines(text)
	}
	return settingsInCode(text)
}

type flattener struct {
	settings []setting
	groups   int
}

func (f *flattener) add(keys []string, group int, node any) {
	switch node := node.(type) {
	case map[string]any:
		if node["database_tasks"] == false || node["replica"] == true { // Rails leaves such a database alone
			return
		}
		f.groups++
		group = f.groups
		for _, key := range slices.Sorted(maps.Keys(node)) {
			if len(keys) < maxDepth {
				f.add(append(slices.Clip(keys), strings.ToLower(key)), group, node[key])
			}
		}
	case []any:
		for _, item := range node {
			f.add(keys, group, item)
		}
	case string, float64:
		if keys != nil {
			f.settings = append(f.settings, setting{keys, group, fmt.Sprint(node)})
		}
	}
}

// settingsInLines reads an INI file, or Java's properties as far as the documents that Spring keeps for other profiles.
func settingsInLines(text string) (all []setting) {
	section := ""
	text, _, _ = strings.Cut(text, "\n#---")
	for line := range strings.Lines(strings.ReplaceAll(text, `\:`, ":")) {
		line = strings.TrimSpace(line)
		if at := strings.IndexAny(line, "=:"); strings.HasPrefix(line, "[") {
			section = strings.Trim(line, "[]")
		} else if at > 0 && strings.IndexAny(line, "#;!") != 0 {
			keys := strings.Split(strings.ToLower(section+"."+strings.Trim(line[:at], "% \t")), ".")
			all = append(all, setting{keys, len(all), strings.TrimSpace(line[at+1:])})
		}
	}
	return all
}

// inSection keeps what lies under the environment's name. In a file without that, it leaves out the other environments.
func inSection(all []setting, section string) []setting {
	if isOurs := func(s setting) bool { return slices.Contains(s.keys, section) }; slices.ContainsFunc(all, isOurs) {
		return slices.DeleteFunc(all, func(s setting) bool { return !isOurs(s) })
	}
	others := []string{"production", "prod", "staging", "test"}
	if section == "test" {
		others = append(others, "dev", "development")
	}
	return slices.DeleteFunc(all, func(s setting) bool {
		return slices.ContainsFunc(s.keys, func(key string) bool { return slices.Contains(others, key) })
	})
}

// databases lists those of the first file that names any. One without a host is left to the client's default.
func (f frameworkSettings) databases(env map[string]value.Value) (all []database) {
	for _, file := range f.files {
		var objects []Identity
		byGroup := map[int]Identity{}
		for _, s := range file {
			text := interpolate(s.text, env)
			switch part := partNamed(s.key()); {
			case isDatabaseAddress(text), part == "url" && (text == value.Unknown || fileAddress().MatchString(text)):
				objects = append(objects, Identity{"url": text, "driver": "any"})
			case part == "" || part == "url" || text == unset && part != "host" || slices.Contains(s.keys, "redis"):
			case byGroup[s.group] == nil:
				byGroup[s.group] = Identity{part: text}
				objects = append(objects, byGroup[s.group])
			default:
				byGroup[s.group][part] = text
			}
		}
		for _, parts := range objects {
			if parts["driver"]+parts["database"] == "" { // a host of something else
				continue
			}
			parts["database"] = cmp.Or(parts["database"], parts["name"])
			if db := databaseOf(parts); (db.isNamed() || db.name != "") && !strings.Contains(db.host, unset) {
				all = append(all, db)
			}
		}
		if all != nil {
			break
		}
	}
	return all
}

// partNamed is the part of an identity that frameworks mean by a key. A "name" is a database's only beside its driver.
func partNamed(key string) string {
	switch key {
	case "host", "hostname":
		return "host"
	case "database", "dbname":
		return "database"
	case "adapter", "dialect", "engine", "driver":
		return "driver"
	case "url", "directurl", "connection", "connectionstring", "filename":
		return "url"
	case "port", "name":
		return key
	}
	return ""
}

// unset stands for a variable that nothing sets, and that so names no database.
const unset = value.Name

// A variable as Compose, Spring, Flyway and Alembic write one, with its default.
var reference = lazyRegexp(`\$\{(?:env\.)?([\w.]+)(?::?\?[^}]*|(?::-|[:-])([^}]*))?\}|\$(\w+)|%\((\w+)\)s`)

func interpolate(text string, env map[string]value.Value) string {
	size := len(text)
	return reference().ReplaceAllStringFunc(text, func(written string) string {
		found := reference().FindStringSubmatch(written)
		given := cmp.Or(env[found[1]+found[3]+found[4]].Text, found[2], unset)
		if size += len(given); size > maxVariableBytes {
			return value.Unknown
		}
		return given
	})
}
