package effect

import (
	"maps"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/place"
	"github.com/sayso-guard/sayso/guard/program"
	"github.com/sayso-guard/sayso/guard/value"
)

// connection is a database that a command may reach, and what says so.
type connection struct {
	database
	environment string
	origins     []Origin
}

// connects emits a query for each database that the command may reach.
func (r *run) connects(c *program.Clause) {
	sourced := r.sourced()
	reached := r.connections(sourced)
	if c.On != nil {
		reached = append(reached, r.addressed(c, sourced)...)
	}
	traits, seen := r.in.Traits(c), map[database]bool{}
	for _, found := range reached {
		// A migration has a database even where nothing names it. Most tests have none.
		if seen[found.database] || found.host == "" && slices.Contains(traits, "tests") {
			continue
		}
		seen[found.database] = found.host != value.Unknown // two unknown ones need not be the same
		e := Effect{Kind: "query", Name: r.commandName(r.in.Names), Traits: traits, Identity: Identity{}, Carries: found.origins}
		found.identify(&e)
		r.emit(e)
	}
}

// setDatabase turns the words that a command gives for its database into the effect's host and identity.
func (r *run) setDatabase(e *Effect) {
	var found connection
	switch {
	case r.isCall():
		found.database = databaseOf(e.Identity)
	case e.Kind == "query" || e.System == "database":
		found = r.connections(r.sourced())[0]
	case len(e.Identity) == 0:
		return
	default: // no file is opened for other work of the same command
		found = connection{database: databaseOf(e.Identity), environment: e.Identity["environment"]}
	}
	if e.Host != "" && (found.host == "" || found.host == value.Unknown) {
		found.host = e.Host // the clause's "to"
	}
	found.identify(e)
}

// isCall reports whether this is a statement or a call in another language, whose arguments no shell expands.
func (r *run) isCall() bool { return strings.Contains(r.in.Listing, ":") }

func (c connection) identify(e *Effect) {
	e.Host = c.host
	for _, part := range []string{"url", "host", "port", "database", "driver", "environment"} {
		delete(e.Identity, part)
	}
	e.Identity.set("port", c.port)
	e.Identity.set("database", c.name)
	e.Identity.set("environment", nameOrUnknown(c.environment))
	if c.isFile {
		e.Identity["driver"] = "sqlite"
	}
}

// connections lists the databases that the command's identity may name, the likeliest first. There are several
// when it is not known whether sourced variables were exported, or which variables the project's settings heed.
func (r *run) connections(sourced []*place.Path) []connection {
	loaded, shell := r.loaded(), r.readDotenv(sourced)
	in := r.filled(shell)
	choices := [][]*place.Path{loaded}
	if sourced != nil && r.where == "" {
		choices = [][]*place.Path{slices.Concat(sourced, loaded), loaded}
	}
	var all []connection
	for _, files := range choices {
		if found := r.connection(*in, files); all == nil || found.host != "" {
			all = append(all, found)
		}
	}
	if own := r.connection(*in, nil); own.host != "" && own.host != value.Unknown && own.host != all[0].host {
		all = append(all, own)
	}
	// An address may hold a password, and the identity says all the rest.
	r.in.Names = slices.DeleteFunc(r.in.Names, isAddress)
	return all
}

func isAddress(word string) bool {
	db, ok := parseAddress(word)
	return ok && !db.isFile
}

// connection is the command's database, given the variables of these files besides its own.
func (r *run) connection(in program.Invocation, files []*place.Path) connection {
	fromFiles, own := r.readDotenv(files), in.Env
	in.Env = map[string]value.Value{}
	for name := range fromFiles.written {
		text, _ := fromFiles.get(name, own)
		in.Env[name] = value.Of(text)
	}
	maps.Copy(in.Env, own)
	parts := in.Identity()
	if named, ok := in.Env[parts["url"]]; ok {
		parts["url"] = named.Text
	}
	found := connection{database: databaseOf(parts), environment: parts["environment"]}
	if fromFiles.partial && found.host == "" && !found.isFile {
		found.host = value.Unknown
	}
	for _, file := range files {
		found.origins = append(found.origins, Origin{Source: value.Source{Kind: value.File, Name: file.Resolved}, Path: file})
	}
	return found
}

// addressed lists the databases whose addresses are the clause's targets.
func (r *run) addressed(c *program.Clause, sourced []*place.Path) (all []connection) {
	addresses := r.filled(r.readDotenv(sourced)).Targets(c)
	slices.SortFunc(addresses, func(a, b value.Value) int { return strings.Compare(a.Text, b.Text) })
	for _, address := range addresses {
		all = append(all, connection{database: databaseOf(Identity{"url": address.Text}), origins: r.origins(address)})
	}
	return all
}

// filled is the command with the shell's variables in the words that refer to them. It must never reach an effect.
func (r *run) filled(shell *variables) *program.Invocation {
	if len(shell.written) == 0 || r.isCall() {
		return r.in
	}
	args := make([]value.Value, len(r.in.Args))
	for i, arg := range r.in.Args {
		args[i] = shell.fill(arg)
	}
	name, _, _ := strings.Cut(r.in.Name, " ")
	in := r.programs.Parse(name, args)
	in.Env = map[string]value.Value{}
	for name, v := range r.in.Env {
		in.Env[name] = shell.fill(v)
	}
	return in
}
