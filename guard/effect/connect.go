package effect

import (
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

	inherited bool   // the host's variables say so
	guess     string // the variable that holds it, when only its value or its name suggests a database
}

// connects emits a query for each database that the command may reach.
func (r *run) connects(c *program.Clause) {
	sourced := r.sourced()
	reached := r.connections(sourced)
	if c.On != nil {
		reached = append(reached, r.addressed(c, sourced)...)
	}
	traits, seen := r.in.Traits(c), map[[2]any]bool{}
	for _, found := range reached {
		// A migration has a database even where nothing names it. Most tests have none.
		key := [2]any{found.database, found.environment}
		if seen[key] || found.host == "" && slices.Contains(traits, "tests") {
			continue
		}
		seen[key] = found.host != value.Unknown // two unknown ones need not be the same
		e := Effect{Kind: "query", Name: r.commandName(r.in.Names), Traits: traits, Identity: Identity{}, Carries: found.origins}
		if found.inherited && found.guess != "" {
			e.Traits, e.Carries = append(slices.Clip(traits), "ambient"), r.origins(value.From(value.Source{Kind: value.Variable, Name: found.guess}))
		}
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
		all := r.connections(r.sourced())
		found = all[max(0, slices.IndexFunc(all, func(c connection) bool { return c.inherited && c.isNamed() && c.guess == "" }))]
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

// connections lists the databases that the command may reach, the likeliest first. There are several
// when it is not known whether sourced variables were exported, or which variables the project's settings heed.
// A project can set the host's variables, so those only add to the list.
func (r *run) connections(sourced []*place.Path) []connection {
	loaded, shell, settings := r.loaded(), r.readDotenv(sourced), r.frameworkSettings()
	choices := [][]*place.Path{loaded}
	if sourced != nil && r.where == "" {
		choices = [][]*place.Path{slices.Concat(sourced, loaded), loaded}
	}
	all := r.reachable(r.inheriting(shell, nil), choices, settings)
	if len(r.inherited) > 0 {
		for _, found := range r.reachable(r.inheriting(shell, r.inherited), choices[:1], settings) {
			isKnown := func(c connection) bool { return c.database == found.database && c.environment == found.environment }
			if found.inherited = true; !slices.ContainsFunc(all, isKnown) {
				all = append(all, found)
			}
		}
	}
	// An address may hold a password, and the identity says all the rest.
	r.in.Names = slices.DeleteFunc(r.in.Names, isAddress)
	return all
}

// inheriting is the command with the variables that reach it from its Compose service, or from the host unless the shell has set them anew.
func (r *run) inheriting(shell *variables, host map[string]string) program.Invocation {
	inherited := make(map[string]value.Value, len(host))
	for name, text := range host {
		if _, set := shell.written[name]; !set {
			inherited[name] = value.Of(text)
		}
	}
	in := *r.filled(shell, inherited)
	if r.service != nil {
		in.Env = merged(r.serviceVariables(inherited), in.Env)
	} else if r.where == "" {
		in.Env = merged(inherited, in.Env)
	}
	return in
}

// reachable takes each choice of .env files in turn, and then the framework's settings.
func (r *run) reachable(in program.Invocation, choices [][]*place.Path, settings frameworkSettings) (all []connection) {
	for _, files := range choices {
		if found := r.connection(in, files); all == nil || found.host != "" {
			all = append(all, found)
		}
	}
	usual, env := all[0], r.readDotenv(choices[0]).beneath(in.Env)
	if own := r.connection(in, nil); own.host != "" && own.host != value.Unknown && own.host != usual.host {
		all = append(all, own)
	}
	if in.Env = nil; r.connection(in, nil).isNamed() || usual.isNamed() && settings.areLowest {
		return all
	}
	configured := settings.databases(env)
	for _, db := range configured {
		if db.isNamed() {
			all = append(all, connection{database: db, environment: usual.environment, origins: usual.origins})
		}
	}
	switch {
	case usual.isNamed():
	case slices.ContainsFunc(all, func(c connection) bool { return c.isNamed() }):
		return all[1:]
	case configured == nil && slices.ContainsFunc(r.in.Clauses(), func(c *program.Clause) bool { return c.Do == "connect" }):
		all = append(all, guesses(env, usual)...)
	}
	return all
}

var hostVariable = lazyRegexp(`(?i)(^|_)(db|database|pg|postgres(ql)?|(my)?sql|rds)_(\w+_)?(host|hostname|server)$`)

// guesses lists the databases in variables of any name.
func guesses(env map[string]value.Value, usual connection) (all []connection) {
	for name, v := range env {
		switch usual.guess = name; {
		case isDatabaseAddress(v.Text):
			usual.database = databaseOf(Identity{"url": v.Text})
		case (strings.Contains(name, "HOST") || strings.Contains(name, "SERVER")) && v.Known() && v.Text != "" && hostVariable().MatchString(name):
			usual.database = databaseOf(Identity{"host": v.Text})
		default:
			continue
		}
		all = append(all, usual)
	}
	slices.SortFunc(all, func(a, b connection) int { return strings.Compare(a.guess, b.guess) })
	return all
}

func isAddress(word string) bool {
	db, ok := parseAddress(word)
	return ok && !db.isFile
}

// connection is the command's database, given the variables of these files besides its own.
func (r *run) connection(in program.Invocation, files []*place.Path) connection {
	fromFiles := r.readDotenv(files)
	in.Env = fromFiles.beneath(in.Env)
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
	addresses := r.filled(r.readDotenv(sourced), nil).Targets(c)
	slices.SortFunc(addresses, func(a, b value.Value) int { return strings.Compare(a.Text, b.Text) })
	for _, address := range addresses {
		all = append(all, connection{database: databaseOf(Identity{"url": address.Text}), origins: r.origins(address)})
	}
	return all
}

// filled is the command with the shell's variables in the words that refer to them. It must never reach an effect.
func (r *run) filled(shell *variables, inherited map[string]value.Value) *program.Invocation {
	if len(shell.written)+len(inherited) == 0 || r.isCall() {
		return r.in
	}
	args := make([]value.Value, len(r.in.Args))
	for i, arg := range r.in.Args {
		args[i] = shell.fill(arg, inherited)
	}
	name, _, _ := strings.Cut(r.in.Name, " ")
	in := r.programs.Parse(name, args)
	in.Env = map[string]value.Value{}
	for name, v := range r.in.Env {
		in.Env[name] = shell.fill(v, inherited)
	}
	return in
}
