package effect

import (
	"cmp"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/sayso-guard/sayso/guard/value"
)

// database is where a command connects. An address may hold a password, and may come from a
// file of secrets, so each field keeps only text that has the form of a host, a port or a name.
type database struct {
	host, port, name string
	isFile           bool
}

func (db database) isNamed() bool { return db.host != "" || db.isFile }

const holes = value.Unknown + value.Name

func lazyRegexp(source string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) })
}

var (
	fileAddress   = lazyRegexp(`(?i)^(?:(?:jdbc:|db:)?(?:file|sqlite[\w+]*|duckdb|h2:mem|h2:file|tc):([^?;]*)|(:memory:|[^:@=]*\.(?:db|sqlite3?|duckdb))$)`)
	schemePrefix  = lazyRegexp(`^[\w+:.-]+://`)
	firstField    = lazyRegexp(`[?;][\w .-]+=`)
	addressField  = lazyRegexp(`(\w[\w ]*?) *= *('(?:[^'\\]|\\.)*'|"[^"]*"|\{[^}]*\}|[^ ;&]*)`)
	dialedAddress = lazyRegexp(`^(?:tcp[46]?\(([^)]*)\)|unix\([^)]*\)|//)`) // as Go's MySQL driver and Oracle write it
	hostAndPort   = lazyRegexp(`^(?:tcp:)?(?:\[([\da-f:.]+)\]|(::1|[\w.` + holes + `-]+))(?:\\\w+)?(?:[:,]([\d` + holes + `]+))?(?:,.*)?$`)
	plainName     = lazyRegexp(`^(?:[\pL\w.$` + holes + `-]{1,64}|:memory:)$`)
)

var databaseAddress = lazyRegexp(`(?i)^(?:jdbc:|sqlite\w*:|(?:r2dbc:|prisma\+)?(?:postgres|mysql|mariadb|mongodb|sqlserver|mssql|oracle|cockroach|libsql|ecto)[\w+]*://|(?:server|host|data source)=.*\b(?:database|dbname|initial catalog)=)`)

// isDatabaseAddress reports whether text can be nothing else.
func isDatabaseAddress(text string) bool {
	return strings.ContainsAny(text, ":=") && databaseAddress().MatchString(text)
}

// nameOrUnknown returns text if it could be a name.
func nameOrUnknown(text string) string {
	if text == "" || plainName().MatchString(text) {
		return text
	}
	return value.Unknown
}

// parseAddress reads a file's name, a URL, "user:password@host/name" or "host=… dbname=…".
func parseAddress(address string) (db database, ok bool) {
	if file := fileAddress().FindStringSubmatch(address); file != nil {
		return database{name: nameOrUnknown(path.Base(file[1] + file[2])), isFile: true}, true
	}
	scheme := schemePrefix().FindString(address)
	switch first := strings.IndexAny(address, "@="); {
	case scheme != "", first >= 0 && address[first] == '@':
		return parseURL(address[len(scheme):]), true
	case first >= 0:
		db.setFields(address)
		return db, db != database{}
	}
	return db, false
}

// parseURL takes what follows the scheme. Passwords come unescaped, which net/url refuses.
func parseURL(rest string) (db database) {
	fields := ""
	if at := firstField().FindStringIndex(rest); at != nil {
		rest, fields = rest[:at[0]], rest[at[0]:]
	}
	if !strings.ContainsAny(rest, "@/") && strings.HasPrefix(fields, "?") && strings.Contains(fields, "@") {
		return database{host: value.Unknown} // the question mark may be part of a password
	}
	rest = dialedAddress().ReplaceAllString(rest[strings.LastIndex(rest, "@")+1:], "$1")
	server, name, _ := strings.Cut(rest, "/")
	db.name = nameOrUnknown(name)
	db.setServer(server)
	db.setFields(fields)
	return db
}

func (db *database) setFields(fields string) {
	for _, field := range addressField().FindAllStringSubmatch(fields, -1) {
		switch text := strings.Trim(field[2], `'"{}`); strings.ToLower(field[1]) {
		case "host", "hostaddr", "server", "data source":
			db.setServer(text)
		case "port":
			db.port = nameOrUnknown(text)
		case "dbname", "database", "databasename", "initial catalog":
			db.name = nameOrUnknown(text)
		}
	}
}

// setServer takes a host with an optional port, the first of a list of those, a socket's path, or SQL Server's word for this machine.
func (db *database) setServer(server string) {
	server = strings.ToLower(server)
	switch found := hostAndPort().FindStringSubmatch(server); {
	case server == "":
	case fileAddress().MatchString(server):
		*db, _ = parseAddress(server)
	case strings.IndexAny(server, "/.(") == 0, strings.HasPrefix(server, "%2f"):
		db.host = "localhost"
	case found == nil:
		db.host = value.Unknown
	default:
		db.host, db.port = found[1]+found[2], cmp.Or(found[3], db.port)
	}
}

// databaseOf puts the parts of an identity together. An address outranks the parts that are given singly.
func databaseOf(parts map[string]string) database {
	single := database{port: nameOrUnknown(parts["port"])}
	if db, ok := parseAddress(parts["host"]); ok {
		single = db
	} else {
		single.setServer(parts["host"])
	}
	name := parts["database"]
	if strings.HasPrefix(parts["driver"], "sqlite") && parts["url"] == "" {
		return database{name: nameOrUnknown(strings.TrimPrefix(path.Base(name), ".")), isFile: true}
	}
	db, ok := parseAddress(name)
	switch {
	case ok:
	case strings.Contains(name, "/"): // HOST/NAME
		db = parseURL(name)
	case name == value.Unknown && single.host == "": // it may be a URL
		db.host = value.Unknown
	default:
		db.name = nameOrUnknown(name)
	}
	if db.fillFrom(single); parts["url"] == "" {
		return db
	}
	given, ok := parseAddress(parts["url"])
	if !ok {
		return database{host: value.Unknown}
	}
	db.host = cmp.Or(db.host, "localhost")
	given.fillFrom(db)
	return given
}

func (db *database) fillFrom(other database) {
	if !db.isFile {
		db.host, db.port, db.name = cmp.Or(db.host, other.host), cmp.Or(db.port, other.port), cmp.Or(db.name, other.name)
	}
}
