package effect

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/program"
	"github.com/sayso-guard/sayso/guard/shell"
	"github.com/sayso-guard/sayso/guard/value"
)

// runsStatements is for code that a client runs against a server, or with
// system = "file" against the file in "to". With the trait "script", the
// targets are files of code.
func (r *run) runsStatements(c *program.Clause) {
	first, used := len(r.Effects), len(r.used)
	// Each of a client's -c options is a statement or a command of its own.
	statements := r.in.Targets(c)
	if c.As == "redis" && statements != nil {
		statements = []value.Value{value.Join(statements, " ")}
	}
	for _, statement := range statements {
		r.nested(&program.Clause{}, func() value.Value {
			if r.cmd.Stdin = nil; c.Traits.Has("script") {
				statement = r.readFile(statement)
			}
			statement = r.load(statement)
			if _, unread := r.storedIn(statement); unread && c.System != "file" {
				r.emit(Effect{Kind: "query", Name: statement.Sources[0].Name})
			}
			return r.runCode(c.As, shell.Script{Code: statement})
		})
	}
	to := r.in.Select(c.To)
	if c.System == "file" {
		r.placeQueries(first, value.Join(to[:min(1, len(to))], ""))
		return
	}
	if !slices.ContainsFunc(r.Effects[first:], isQuery) {
		return
	}
	server := Effect{Kind: "query"}
	r.identify(&server, to)
	for i := first; i < len(r.Effects); i++ {
		for ; used < len(r.used) && r.used[used].from <= i; used++ {
			next := r.used[used].database
			next.fillFrom(database{host: server.Host, port: server.Identity["port"], name: server.Identity["database"]})
			server.Identity = maps.Clone(server.Identity)
			connection{database: next}.identify(&server)
		}
		if e := &r.Effects[i]; isQuery(*e) {
			e.Host, e.Identity = cmp.Or(server.Host, e.Host), server.Identity
		}
	}
}

// usedDatabase is the one that a batch has selected, from an effect on.
type usedDatabase struct {
	database
	from int
}

// usesDatabase takes a name, an address, or psql's "NAME USER HOST PORT", in which a dash keeps what was there.
func (r *run) usesDatabase(c *program.Clause) {
	text := strings.TrimPrefix(value.Join(r.in.Targets(c), " ").Text, "-reuse-previous=on ")
	db, isAddress := parseAddress(strings.Trim(text, `"'`))
	if !isAddress {
		parts := Identity{}
		for i, word := range strings.Fields(text) {
			if names := []string{"database", "user", "host", "port"}; i < len(names) && word != "-" {
				parts[names[i]] = strings.Trim(word, "\"'`")
			}
		}
		db = databaseOf(parts)
	}
	r.used = append(r.used, usedDatabase{db, len(r.Effects)})
}

func isQuery(e Effect) bool { return e.Kind == "query" }

// queries is for a statement or a driver's call. With "on", only its targets name it, since the rest may be data.
func (r *run) queries(c *program.Clause) {
	if c.On != nil {
		r.in.Names = texts(r.in.Targets(c))
	}
	r.acts(c)
}

// placeQueries ties the queries from an index on to a database file, which they then edit.
func (r *run) placeQueries(first int, name value.Value) {
	name.Text, _, _ = strings.Cut(strings.TrimPrefix(name.Text, "file:"), "?")
	if name.Text == "" || name.Text == ":memory:" {
		r.Effects = append(r.Effects[:first], slices.DeleteFunc(r.Effects[first:], isQuery)...)
		return
	}
	if r.printed != nil {
		r.printed = append(r.printed, r.readFile(name))
	}
	if slices.ContainsFunc(r.Effects[first:], isQuery) {
		r.writeFile(name, value.From(), []string{traitEdit})
		file := r.Effects[len(r.Effects)-1].Path
		for i := first; i < len(r.Effects); i++ {
			if isQuery(r.Effects[i]) {
				r.Effects[i].Path = file
			}
		}
	}
}
