package evolution

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/sayso-guard/sayso/guard/mask"
	"github.com/sayso-guard/sayso/hooks/dsh"
	"github.com/sayso-guard/sayso/internal/textfile"
	"github.com/sayso-guard/sayso/review"
)

const (
	maxTask, maxExpected = 4000, 1000
	trialProfile         = "headless"
	maxTrialBytes        = 1 << 20
)

// verification is what a trial must show.
type verification struct {
	Task     string   `json:"verification_task"`
	Tools    []string `json:"verification_tools"`
	Expected string   `json:"verification_expected_text"`
}

func (v verification) check() error {
	switch {
	case strings.TrimSpace(v.Task) == "" || utf8.RuneCountInString(v.Task) > maxTask || strings.HasPrefix(v.Task, "-"):
		return fmt.Errorf("verification_task must have 1 to %d characters, and not start with a dash", maxTask)
	case utf8.RuneCountInString(v.Expected) > maxExpected:
		return fmt.Errorf("verification_expected_text may have at most %d characters", maxExpected)
	// The agent writes the task, so a trial with DSH's own tools would be a way around the guard.
	case len(v.Tools) == 0 || slices.ContainsFunc(v.Tools, dsh.IsBuiltin):
		return errors.New("verification_tools must name tools of the plugin, and none of DSH's own")
	}
	return nil
}

// runTrial runs one turn with the plugin in a DSH home of its own, and returns the hash of the answer.
func (s Service) runTrial(ctx context.Context, i *installation, tree *review.Tree, v verification) (string, error) {
	dir := filepath.Join(s.folderOf(i), "trial")
	if err := os.MkdirAll(filepath.Join(dir, "work"), 0o700); err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return "", err
	}
	if err := s.addReviewed(ctx, filepath.Join(dir, ".dsh", "profiles", trialProfile), i, tree); err != nil {
		return "", err
	}
	key, err := s.Host.ModelKey()
	if err != nil {
		return "", err
	}
	answer, err := s.DSH.runTurn(ctx, dir, key, v)
	if err != nil {
		return "", fmt.Errorf("the trial failed: %w", err)
	}
	succeeded, _ := textfile.Read(filepath.Join(dir, "succeeded"), maxTrialBytes) // missing if none did
	for _, tool := range v.Tools {
		if !slices.Contains(strings.Split(succeeded, "\n"), tool) {
			return "", fmt.Errorf("the trial had no successful call of %s", tool)
		}
	}
	if strings.TrimSpace(answer) == "" || !strings.Contains(answer, v.Expected) {
		return "", errors.New("the trial did not end with the expected answer")
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(answer))), nil
}

// runTurn fails unless the turn completes: only then does the headless profile exit with 0.
func (d DSH) runTurn(ctx context.Context, dir, key string, v verification) (answer string, err error) {
	ctx, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	observer, err := os.ReadFile(d.Observer)
	if err != nil {
		return "", err
	}
	row := map[string]any{
		"id": "sayso-trial", "name": filepath.Join(dir, "observer.mjs"),
		"config": map[string]any{"tools": v.Tools, "record": filepath.Join(dir, "succeeded")},
	}
	patch, _ := json.Marshal([]any{map[string]any{"insert": []any{row}}}) // strings always encode, and JSON is YAML
	if err := errors.Join(
		os.WriteFile(filepath.Join(dir, "observer.mjs"), observer, 0o600),
		os.WriteFile(filepath.Join(dir, ".dsh", "cordis.patch.yml"), patch, 0o600),
	); err != nil {
		return "", err
	}
	run := func(flags []string, args ...string) (string, error) {
		cmd := exec.CommandContext(ctx, d.Node, slices.Concat(flags, []string{d.Script, "--profile", trialProfile}, args)...)
		cmd.Dir, cmd.Env, cmd.WaitDelay = filepath.Join(dir, "work"), trialEnvironment(dir, key), time.Second
		output, err := cmd.Output()
		if exit, ok := errors.AsType[*exec.ExitError](err); ok {
			err = fmt.Errorf("%w: %s", err, mask.Line(string(exit.Stderr), 4*lineBytes))
		}
		return string(output), err
	}
	// This loads no plugin. It makes the links to DSH's packages, which a confined Node may not.
	if _, err := run(nil, "--dump-config"); err != nil {
		return "", err
	}
	return run(d.permissionFlags(dir), v.Task)
}

// permissionFlags has Node keep the trial to its own folder and installed packages, and start no program.
func (d DSH) permissionFlags(dir string) []string {
	flags := []string{"--no-warnings", "--permission", "--allow-fs-read=" + dir, "--allow-fs-write=" + dir, "--allow-addons"}
	for _, modules := range d.Modules {
		flags = append(flags, "--allow-fs-read="+filepath.Join(modules, "*"))
	}
	if slices.Contains(d.NodeFlags, "--allow-net") {
		flags = append(flags, "--allow-net") // the model is on the network
	}
	return flags
}

// trialEnvironment has none of the user's secrets but the model's key.
func trialEnvironment(dir, key string) []string {
	env := []string{"HOME=" + dir, "USERPROFILE=" + dir, "TMPDIR=" + dir, "TEMP=" + dir, "DEEPSEEK_API_KEY=" + key, "DSH_TELEMETRY_MODE=DISABLED"}
	for _, name := range []string{"PATH", "LANG", "SystemRoot", "DEEPSEEK_BASE_URL", "HTTPS_PROXY", "NO_PROXY", "NODE_EXTRA_CA_CERTS"} {
		if text, set := os.LookupEnv(name); set {
			env = append(env, name+"="+text)
		}
	}
	return env
}
