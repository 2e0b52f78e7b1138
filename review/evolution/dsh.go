package evolution

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/sayso-guard/sayso/guard/mask"
	"github.com/sayso-guard/sayso/hooks"
)

const commandTimeout = 3 * time.Minute

// DSH says how the running DSH was started, so that the same one is started again.
type DSH struct {
	Node      string   `json:"node"`
	NodeFlags []string `json:"nodeFlags"` // the flags that this Node supports
	Script    string   `json:"script"`
	Modules   []string `json:"modules"`  // the node_modules folders that DSH searches
	Profile   string   `json:"profile"`  // the running profile's folder
	Observer  string   `json:"observer"` // the plugin that watches a trial
}

// dshHomeOf returns the DSH home that holds a profile's folder.
func dshHomeOf(profile string) string { return filepath.Dir(filepath.Dir(profile)) }

// plugin runs "dsh plugin", and so pnpm, in a profile. No package's script runs.
func (d DSH) plugin(ctx context.Context, profile string, args ...string) error {
	// If this were cancelled, pnpm would keep running during the rollback.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), commandTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, d.Node, slices.Concat(
		[]string{d.Script, "plugin", "--profile", filepath.Base(profile)}, args, []string{"--config.ignore-scripts=true"})...)
	cmd.Env, cmd.WaitDelay = append(os.Environ(), "DSH_HOME="+dshHomeOf(profile)), time.Second
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("dsh plugin %s failed (%w): %s", args[0], err, mask.Line(string(output), 4*lineBytes))
	}
	return nil
}

// remove takes the package off the list of bundles first. DSH does that last,
// and does not start while the list names a package that is gone.
func (d DSH) remove(ctx context.Context, profile, name string) error {
	_, err := hooks.EditFile(filepath.Join(profile, "package.json"), func(text string) (string, error) {
		const list = "dsh.profile.bundles"
		at := slices.IndexFunc(gjson.Get(text, list).Array(), func(bundle gjson.Result) bool { return bundle.Str == name })
		if at < 0 {
			return text, nil
		}
		return sjson.Delete(text, list+"."+strconv.Itoa(at))
	})
	if err != nil {
		return err
	}
	return d.plugin(ctx, profile, "remove", name)
}

// dependency returns the version or source of a package in a profile, or "".
func dependency(profile, name string) string {
	text, _ := hooks.ReadFile(filepath.Join(profile, "package.json")) // DSH reports a profile that cannot be read
	return gjson.Get(text, "dependencies").Map()[name].Str
}
