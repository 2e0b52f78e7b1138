package hide

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sayso-guard/sayso/guard/place"
	"github.com/sayso-guard/sayso/internal/paths"
	"github.com/sayso-guard/sayso/internal/textfile"
)

// The limits of the search for secret files, which takes the shallowest folders first.
const (
	maxFolders  = 3000
	nearFolders = 40 // these are checked for each output
	maxPlain    = 32 // files of settings that seldom hold a secret
	maxFile     = 4 << 20
	maxIndexed  = 256 << 10 // bytes of values

	// farInterval is the least time between checks of the other folders, which no output waits for.
	farInterval = time.Second
)

// logins are the files in home whose passwords ordinary programs load, and may print.
var logins = []string{".aws/credentials", ".git-credentials", ".my.cnf", ".netrc", ".npmrc", ".pgpass"}

// workspace is what is known of one's secrets.
type workspace struct {
	root    string // empty when the conversation started in home or a system tree
	project string // where the conversation started, which may be below root
	home    string
	logins  []string
	commit  *commit

	labels       place.Classifier // the files that are read
	guarded      place.Classifier // those of them that often hold a secret
	kept         place.Classifier // those that are meant for secrets
	confidential place.Classifier // those that hold nothing else

	mu      sync.Mutex
	near    survey
	far     []string // the secret files of all folders, at the last check
	farDone bool
	farAt   time.Time
	farBusy bool
	files   map[string]*secretFile
	secrets []secret
	index   *index

	whole survey // belongs to whoever set farBusy
}

func newWorkspace(labels *place.Labels, from Source) *workspace {
	places := place.NewResolver(labels, place.ThisSystem, place.Folders{Home: from.Home, Project: from.Project})
	root := places.WorkspaceRoot()
	w := &workspace{
		root: root, project: from.Project, home: filepath.ToSlash(from.Home), commit: newCommit(root, from.Home),
		labels:       places.Classifier("secret", "credential", "configuration", "plain_configuration"),
		guarded:      places.Classifier("secret", "credential", "configuration"),
		kept:         places.Classifier("secret", "credential"),
		confidential: places.Classifier("confidential"),
	}
	if w.home != "" {
		for _, name := range logins {
			w.logins = append(w.logins, path.Join(w.home, name))
		}
	}
	return w
}

// known returns the index of the secrets in the files as they are now, and of the given ones.
func (w *workspace) known(ctx context.Context, dir string, more []secret) (*index, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	names, isAll := w.near.list(ctx, w, w.around(dir), nearFolders)
	if isAll {
		w.far = nil
	} else {
		w.checkFar(ctx)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}

	var secrets []secret
	files, size := map[string]*secretFile{}, 0
	for _, name := range slices.Concat(names, w.logins, w.far) {
		if files[name] != nil {
			continue
		}
		file := w.files[name]
		if file == nil || file.Changed() {
			var err error
			if file, err = w.readSecretFile(name); err != nil {
				return nil, err
			}
		}
		// A file that would exceed the limit is left out, and smaller ones after it still count.
		if files[name] = file; size+file.size <= maxIndexed {
			secrets, size = append(secrets, file.secrets...), size+file.size
		}
	}
	w.files, secrets = files, append(secrets, more...)
	// A password that is part of the workspace's path is in every stack trace.
	secrets = slices.DeleteFunc(secrets, func(s secret) bool { return strings.Contains(w.project, s.value) })
	if w.index == nil || !slices.Equal(secrets, w.secrets) {
		w.secrets, w.index = secrets, newIndex(secrets)
	}
	return w.index, nil
}

// around lists the folder of a call, and those above it within the workspace.
func (w *workspace) around(dir string) (folders []string) {
	dir, err := filepath.EvalSymlinks(dir)
	if dir = filepath.ToSlash(dir); err != nil || !filepath.IsAbs(dir) {
		return nil
	}
	for folders = []string{dir}; w.root != "" && dir != w.root && paths.Within(dir, w.root); {
		dir = path.Dir(dir)
		folders = append(folders, dir)
	}
	return folders
}

// checkFar searches the whole workspace: at once the first time, and later in the background.
func (w *workspace) checkFar(ctx context.Context) {
	if !w.farDone {
		w.far, _ = w.whole.list(ctx, w, nil, maxFolders)
		w.farDone, w.farAt = ctx.Err() == nil, time.Now()
	} else if !w.farBusy && time.Since(w.farAt) >= farInterval {
		w.farBusy = true
		go func() {
			names, _ := w.whole.list(context.WithoutCancel(ctx), w, nil, maxFolders)
			w.mu.Lock()
			defer w.mu.Unlock()
			w.far, w.farAt, w.farBusy = names, time.Now(), false
		}()
	}
}

// survey remembers folders by their path, so that one which has not changed costs a single system call.
type survey map[string]*folder

type folder struct {
	textfile.Watcher
	secretFiles, plainFiles, folders []string
}

// list returns the secret files in the given folders and in the workspace's first ones, and whether it has no others.
func (s *survey) list(ctx context.Context, w *workspace, given []string, limit int) (names []string, isAll bool) {
	seen := make(survey, len(*s))
	var plain []string
	visit := func(name string) *folder {
		if seen[name] == nil {
			if seen[name] = (*s)[name]; seen[name] == nil || seen[name].Changed() {
				seen[name] = w.readFolder(name)
			}
			names, plain = append(names, seen[name].secretFiles...), append(plain, seen[name].plainFiles...)
		}
		return seen[name]
	}
	var queue []string
	if w.root != "" {
		queue = []string{w.root}
	}
	for ; len(queue) > 0 && limit > 0 && ctx.Err() == nil; queue, limit = queue[1:], limit-1 {
		below := visit(queue[0]).folders
		queue = append(queue, below[:min(len(below), max(limit+1-len(queue), 0))]...)
	}
	for _, name := range given {
		visit(name)
	}
	*s = seen
	return append(names, plain[:min(len(plain), maxPlain)]...), len(queue) == 0
}

func (w *workspace) readFolder(name string) *folder {
	f := &folder{}
	_, _ = f.Stat(name)
	entries, _ := os.ReadDir(name) // what the user cannot list, their programs will hardly print
	for _, entry := range entries {
		switch within := path.Join(name, entry.Name()); {
		case !entry.IsDir() && w.labels.Has(within):
			if w.guarded.Has(within) {
				f.secretFiles = append(f.secretFiles, within)
			} else {
				f.plainFiles = append(f.plainFiles, within)
			}
		case entry.IsDir() && entry.Name() != ".git" && !w.labels.IsGenerated(entry.Name()):
			f.folders = append(f.folders, within)
		}
	}
	return f
}
