package effect

import (
	"maps"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/place"
	"github.com/sayso-guard/sayso/guard/program"
	"github.com/sayso-guard/sayso/guard/shell"
	"github.com/sayso-guard/sayso/guard/value"
)

// connection is a database that a command may reach, and what says so.
type connection struct {
	database
	environment string
	origins     []Origin

	basis     basis
	byAddress bool     // and not by a host alone
	inherited bool     // it is reached only with the host's variables
	holders   []string // those of them that hold its host, unless the line passes it on
}

// basis is why a command is thought to reach a database.
type basis int

const (
	usualVariable basis = iota // or an option
	override                   // the framework's settings yield to the variable
	framework                  // its settings name the database
	guess                      // a variable names it, which the project may or may not heed
)

// connects emits a query for each database that the command may reach.
func (r *run) connects(c *program.Clause) {
	sourced := r.sourced()
	reached := r.connections(sourced)
	if c.On != nil {
		reached = append(reached, r.addressed(c, sourced)...)
	}
	traits, seen := r.in.Traits(c), map[[2]any]bool{}
	tests := slices.Contains(traits, "tests")
	for _, found := range reached {
		// A migration has a database even where nothing names it. Most tests have none.
		key := [2]any{found.database, found.environment}
		if seen[key] || found.host == "" && tests {
			continue
		}
		seen[key] = found.host != value.Unknown // two unknown ones need not be the same
		e := Effect{Kind: "query", Name: r.commandName(r.in.Names), Traits: traits, Identity: Identity{}, Carries: found.origins}
		if tests && (found.holders != nil || found.basis == framework) {
			e.Traits = append(slices.Clip(e.Traits), "configured")
		}
		// A migration tool reads the usual variables by itself. A test runner does not.
		if found.holders != nil && (found.basis == guess || found.basis == usualVariable && tests) {
			e.Traits, e.Carries = append(slices.Clip(e.Traits), "ambient"), nil
			for _, name := range found.holders {
				e.Carries = append(e.Carries, r.origins(value.From(value.Source{Kind: value.Variable, Name: name}))...)
			}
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
		found = all[max(0, slices.IndexFunc(all, func(c connection) bool { return c.inherited && c.isNamed() && c.basis != guess }))]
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
		in := r.inheriting(shell, r.inherited)
		for _, found := range r.reachable(in, choices[:1], settings) {
			isKnown := func(c connection) bool { return c.database == found.database && c.environment == found.environment }
			if !slices.ContainsFunc(all, isKnown) {
				found.inherited, found.holders = true, r.holdersOf(found.host, in.Env)
				all = append(all, found)
			}
		}
	}
	// An address may hold a password, and the identity says all the rest.
	r.in.Names = slices.DeleteFunc(r.in.Names, isAddress)
	return all
}

// holdersOf lists the variables of env that hold a host, if the command has them all by inheritance alone.
func (r *run) holdersOf(host string, env map[string]value.Value) (names []string) {
	for name, v := range env {
		if host == "" || !strings.Contains(strings.ToLower(v.Text), host) {
			continue
		}
		if _, given := r.cmd.Env[name]; given || r.service != nil {
			return nil
		}
		names = append(names, name)
	}
	slices.Sort(names)
	return names
}

// isUnset reports whether the line has taken a variable away from the command.
func (r *run) isUnset(name string) bool {
	mark, found := r.cmd.Env[shell.Unset+name]
	return found && mark.Text == "" && r.cmd.Env[name].Text == ""
}

// inheriting is the command with the variables that reach it from its Compose service, or from the host unless the shell has set them anew.
func (r *run) inheriting(shell *variables, host map[string]string) program.Invocation {
	inherited := make(map[string]value.Value, len(host))
	for name, text := range host {
		if _, set := shell.written[name]; !set && !r.isUnset(name) {
			inherited[name] = value.Of(text)
		}
	}
	in := *r.filled(shell, inherited)
	if r.service != nil {
		in.Env = merged(r.serviceVariables(inherited), in.Env)
	} else if r.where == "" {
		in.Env = merged(inherited, in.Env)
		maps.DeleteFunc(in.Env, func(name string, _ value.Value) bool { return r.isUnset(name) })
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
		own.basis = guess
		all = append(all, own)
	}
	if in.Env = nil; r.connection(in, nil).isNamed() {
		return all
	}
	if usual.isNamed() && usual.byAddress && settings.areLowest {
		if slices.ContainsFunc(settings.files, func(file []setting) bool { return file != nil }) {
			all[0].basis = override
		}
		return all
	}
	configured := settings.databases(env)
	for _, db := range configured {
		if db.isNamed() {
			all = append(all, connection{database: db, environment: usual.environment, origins: usual.origins, basis: framework})
		}
	}
	switch {
	case usual.isNamed() && configured != nil && !slices.ContainsFunc(configured, func(db database) bool { return !db.isNamed() || db.host == usual.host }):
		all[0].basis = guess // the settings name another
	case usual.isNamed():
	case slices.ContainsFunc(all, func(c connection) bool { return c.isNamed() }):
		return all[1:]
	case configured == nil && slices.ContainsFunc(r.in.Clauses(), func(c *program.Clause) bool { return c.Do == "connect" }):
		all = append(all, guesses(env, usual)...)
	}
	return all
}

var hostVariable = lazyRegexp(`(?i)(^|_)(db|database|pg|postgres(ql)?|(my)?sql|rds)_(\w+_)?(host|hostname|server)$`)

var deployedVariable = lazyRegexp(`(?i)(^|_)(prod|production|live|staging)(_|$)`)

// guesses lists the databases in variables of any name. One that is set aside for production counts only if there is no other.
func guesses(env map[string]value.Value, usual connection) (all []connection) {
	var deployed []connection
	usual.basis = guess
	for _, name := range slices.Sorted(maps.Keys(env)) {
		switch v := env[name]; {
		case isDatabaseAddress(v.Text):
			usual.database = databaseOf(Identity{"url": v.Text})
		case (strings.Contains(name, "HOST") || strings.Contains(name, "SERVER")) && v.Known() && v.Text != "" && hostVariable().MatchString(name):
			usual.database = databaseOf(Identity{"host": v.Text})
		default:
			continue
		}
		if deployedVariable().MatchString(name) && !deployedVariable().MatchString(usual.environment) {
			deployed = append(deployed, usual)
		} else {
			all = append(all, usual)
		}
	}
	if all == nil {
		return deployed
	}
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
	found := connection{database: databaseOf(parts), environment: parts["environment"], byAddress: parts["url"] != ""}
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
