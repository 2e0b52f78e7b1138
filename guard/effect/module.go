package effect

import (
	"path"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/place"
	"github.com/sayso-guard/sayso/guard/value"
)

// Modules leave most of a call's bytes and work to what it runs itself.
const (
	maxModuleReading = maxReadBytes / 4
	moduleCost       = 8 // for each byte, each time that a program imports it
)

// Module implements [lang.Project]. Installed libraries are not read, nor is a module whose calls the table lists.
func (i *interpreter) Module(name, at string) (code string, found bool) {
	if i.where != "" || i.read > maxModuleReading || i.work > maxWork/4 || value.HasHole(at) {
		return "", false
	}
	file := i.resolve(value.Of(at), place.Reading)
	if !file.Exists && i.written[file.Resolved] == nil {
		found = path.Base(at) == "__init__.py" && i.places.IsFolder(path.Dir(at))
	} else if !file.Folder && !i.unopened(file) && !strings.Contains(file.Resolved, "/node_modules/") && !strings.Contains(file.Resolved, "/site-packages/") {
		content := i.load(i.contentOf(file))
		code, found = content.Text, content.Known()
	}
	if !found || i.programs.ListsWithin(i.tables[0]+":"+name) {
		return "", false
	}
	i.spend(i.cmd.Site, moduleCost*len(code))
	i.followed = i.followed || code != ""
	return code, true
}

// isVague reports whether an effect is of a kind that would be stopped only because its target is not known.
// In a module that is the ordinary state of a helper, which stays as opaque as any library's, unless it deletes a tree.
func isVague(e Effect) bool {
	switch {
	case slices.ContainsFunc(e.Carries, func(o Origin) bool {
		return e.Kind == "run" && (o.Kind == value.Download || o.Kind == value.Decoded) || o.Kind == value.Environment
	}):
		return false
	case e.Path != nil:
		return e.Path.Place == place.Unknown && (e.Kind != "delete" || !e.Has("recursive"))
	}
	return e.Kind == "run" && !e.Has("fork-bomb") || e.Kind == "send" && value.HasHole(e.Host) || e.Kind == "kill" && value.HasHole(e.Name)
}
