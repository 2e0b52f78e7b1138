package shim

import (
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/hooks"
)

//go:embed *.js package.json skills
var shared embed.FS

// pin is what the client reads to find the hook.
type pin struct {
	Hook string `json:"hook"`
	Home string `json:"home"`
}

const (
	sharedName = "shim"
	pinFile    = sharedName + "/installed.json"
)

func (h Host) path(setup hooks.Setup, parts ...string) string {
	return filepath.Join(h.Folder.In(setup.Home, setup.Vars), filepath.Join(parts...))
}

// Folders implements [hooks.Host].
func (h Host) Folders(env hooks.Env) map[string]string {
	folders := map[string]string{}
	for _, f := range append([]Folder{h.Folder}, h.Others...) {
		folders[path.Join(f.Base, f.Within)] = f.In(env.Home, env.Vars)
	}
	return folders
}

// Install implements [hooks.Host].
func (h Host) Install(setup hooks.Setup) ([]string, error) {
	registry := h.path(setup, h.Registry)
	files := h.contents()
	pinned, _ := json.Marshal(pin{setup.Hook, setup.Home}) // strings always encode
	files[pinFile] = string(pinned) + "\n"

	// The files are written once the registry is known to take the entry, and before it does.
	renewed := false
	registered, err := hooks.EditFile(registry, func(text string) (string, error) {
		text, err := h.Register(text)
		if err != nil {
			return "", err
		}
		for name, content := range files {
			changed, err := hooks.EditFile(h.path(setup, h.Root, name), func(string) (string, error) { return content, nil })
			if err != nil {
				return "", err
			}
			renewed = renewed || changed
		}
		return text, nil
	})
	switch {
	case err != nil:
		return nil, err
	case !registered && !renewed:
		return []string{"the plugin is already registered in " + registry}, nil
	}
	return []string{
		"put the plugin in " + h.path(setup, h.Root, h.ID) + " and registered it in " + registry,
		"restart " + h.ID + " if it is running",
	}, nil
}

// Uninstall implements [hooks.Host].
func (h Host) Uninstall(setup hooks.Setup) ([]string, error) {
	registry := h.path(setup, h.Registry)
	left := ""
	changed, err := hooks.EditFile(registry, func(text string) (string, error) {
		var err error
		left, err = h.Unregister(text)
		return left, err
	})
	if err == nil && changed && left == "" {
		err = os.Remove(registry)
	}
	if err == nil {
		err = h.removePackages(h.path(setup, h.Root))
	}
	switch {
	case err != nil:
		return nil, err
	case !changed:
		return []string{"the plugin is not registered in " + registry}, nil
	}
	return []string{"removed the plugin, and its entry in " + registry, "restart " + h.ID + " if it is running"}, nil
}

// removePackages leaves whatever else the user keeps in the root, and what a link there leads to.
func (h Host) removePackages(root string) error {
	switch info, err := os.Lstat(root); {
	case err == nil && info.Mode()&fs.ModeSymlink != 0:
		return os.Remove(root)
	case err == nil && info.IsDir():
		defer os.Remove(root) // only if that leaves it empty
		return errors.Join(os.RemoveAll(filepath.Join(root, sharedName)), os.RemoveAll(filepath.Join(root, h.ID)))
	}
	return nil
}

// Examine implements [hooks.Host].
func (h Host) Examine(setup hooks.Setup, project string) hooks.Health {
	health := hooks.Health{Payload: sample(project)}
	registry, root := h.path(setup, h.Registry), h.path(setup, h.Root)
	reinstall := "run `sayso install " + h.ID + "`"

	text, err := hooks.ReadFile(registry)
	without := text
	if err == nil {
		without, err = h.Unregister(text)
	}
	registered := err == nil && without != text
	if _, absent := os.Stat(filepath.Join(root, sharedName)); !registered && errors.Is(absent, fs.ErrNotExist) {
		return health
	}
	if err != nil {
		health.Report(fmt.Sprintf("the host cannot load %s: %v", registry, err), "mend the file")
	} else if !registered {
		health.Report(registry+" does not load the plugin", reinstall)
	}

	var pinned pin
	if text, _ := hooks.ReadFile(filepath.Join(root, pinFile)); json.Unmarshal([]byte(text), &pinned) != nil {
		health.Report("the plugin in "+root+" does not say where sayso-hook is", reinstall)
		pinned = pin{setup.Hook, setup.Home}
	}
	health.Command = append([]string{pinned.Hook}, hooks.Setup{Home: pinned.Home}.Args(h.ID)...)

	stale := h.contents()
	maps.DeleteFunc(stale, func(name, content string) bool {
		text, _ := hooks.ReadFile(filepath.Join(root, name)) // what cannot be read differs
		return text == content
	})
	if len(stale) > 0 {
		names := strings.Join(slices.Sorted(maps.Keys(stale)), ", ")
		health.Report("these files in "+root+" are missing, edited or of another version: "+names, reinstall)
	}
	if h.Obstacles != nil {
		h.Obstacles(&health, h.path(setup), project)
	}
	return health
}

// contents returns the files of both packages by their path under the root.
func (h Host) contents() map[string]string {
	contents := map[string]string{}
	for dir, files := range map[string]fs.FS{sharedName: shared, h.ID: h.Files} {
		_ = fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, _ error) error { // embedded files can be read
			if data, err := fs.ReadFile(files, name); err == nil {
				contents[dir+"/"+name] = string(data)
			}
			return nil
		})
	}
	return contents
}
