package pi

import (
	"cmp"
	"errors"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/hooks/internal/pretool"
)

const (
	root   = "sayso"
	source = root + "/" + name // relative to the settings file, as "pi install" writes it
)

// register lists the package last. pi then loads it after every other
// extension, so those that rewrite a call do so before it is judged and frozen.
func register(text string) (string, error) {
	if packages := gjson.Get(text, "packages").Array(); len(packages) > 0 && packages[len(packages)-1].Str == source {
		return text, pretool.CheckJSON(text)
	}
	text, err := unregister(text)
	if err != nil {
		return "", err
	}
	if strings.TrimSpace(text) == "" {
		text = "{}\n"
	}
	if packages := gjson.Get(text, "packages"); packages.Exists() && !packages.IsArray() {
		return "", errors.New(`"packages" is not a list`)
	}
	// sjson drops the space around a document to which it adds a member.
	body := strings.TrimSpace(text)
	added, err := sjson.Set(body, "packages.-1", source)
	return strings.Replace(text, body, added, 1), err
}

func unregister(text string) (string, error) {
	if strings.TrimSpace(text) == "" {
		return text, nil
	}
	err := pretool.CheckJSON(text)
	for at, _ := find(text); at >= 0 && err == nil; at, _ = find(text) {
		if gjson.Get(text, "packages.#").Int() == 1 {
			return sjson.Delete(text, "packages")
		}
		text, err = sjson.Delete(text, "packages."+strconv.Itoa(at))
	}
	return text, err
}

// find returns the place of sayso's package in the list, or -1, and its entry.
func find(settings string) (int, gjson.Result) {
	if packages := gjson.Get(settings, "packages"); packages.IsArray() {
		for i, entry := range packages.Array() {
			listed := path.Clean(filepath.ToSlash(cmp.Or(entry.Str, entry.Get("source").Str)))
			if listed == source || strings.HasSuffix(listed, "/agent/"+source) {
				return i, entry
			}
		}
	}
	return -1, gjson.Result{}
}

// obstacles finds the filters with which "pi config" switches a package's extensions off.
func obstacles(health *hooks.Health, hostDir, project string) {
	for _, file := range []string{filepath.Join(hostDir, "settings.json"), filepath.Join(project, ".pi", "settings.json")} {
		text, _ := hooks.ReadFile(file) // what cannot be read sets nothing
		if _, entry := find(text); entry.Get("extensions").Exists() && entry.Get("extensions.0").Str != "+index.js" {
			health.Report(file+" filters the extensions of sayso's package", `remove "extensions" from that entry of "packages"`)
		}
	}
}
