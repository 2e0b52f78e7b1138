package tasks_test

import (
	"cmp"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard/lang/tasks"
	"github.com/sayso-guard/sayso/guard/value"
)

type disk fstest.MapFS

func (d disk) Text(file string) string {
	data, _ := fs.ReadFile(fstest.MapFS(d), strings.TrimLeft(file, "/"))
	return string(data)
}

func (d disk) Folders(dir string) (names []string) {
	entries, _ := fs.ReadDir(fstest.MapFS(d), dir[1:])
	for _, entry := range entries {
		if entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names
}

// monorepo has web, which needs @s/api, which needs @s/core, and then the files that follow as name and text.
func monorepo(more ...string) disk {
	d := disk{}
	for file := range slices.Chunk(append([]string{
		"package.json", `{"name": "root", "workspaces": ["packages/*", "apps/*"]}`,
		"packages/core/package.json", `{"name": "@s/core"}`,
		"packages/api/package.json", `{"name": "@s/api", "dependencies": {"@s/core": "workspace:*", "left-pad": "1"}}`,
		"apps/web/package.json", `{"name": "web", "devDependencies": {"@s/api": "*"}, "scripts": {"lint": "eslint"}}`,
	}, more...), 2) {
		d["w/"+file[0]] = &fstest.MapFile{Data: []byte(file[1])}
	}
	return d
}

func namesOf(members []*tasks.Member) string {
	var names []string
	for _, m := range members {
		names = append(names, m.Name)
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

func TestFiltersSelectPackages(t *testing.T) {
	w := tasks.FindWorkspace(monorepo(), "/w/apps/web/src")
	require.NotNil(t, w)
	for filters, want := range map[string]string{
		"":                       "@s/api @s/core web",
		"*":                      "@s/api @s/core root web",
		"//":                     "root",
		"@s/api web":             "@s/api web",
		"api":                    "@s/api",
		"*api":                   "@s/api",
		"@s/* !@s/core":          "@s/api",
		"!api":                   "@s/core web",
		"api...":                 "@s/api @s/core",
		"web^...":                "@s/api @s/core",
		"...api":                 "@s/api web",
		"...^@s/core":            "@s/api web",
		"./packages/*":           "@s/api @s/core",
		"packages":               "@s/api @s/core",
		"{apps/**}[origin/main]": "web",
		"*api{packages/*}...":    "@s/api @s/core",
		"...[HEAD~1]":            "@s/api @s/core root web",
		"![HEAD~1]":              "@s/api @s/core web",
		"@s/" + value.Unknown:    "@s/api @s/core root web",
		"web !" + value.Unknown:  "web",
		"missing":                "",
	} {
		assert.Equal(t, want, namesOf(w.Select(strings.Fields(filters), "/w")), filters)
	}
}

func TestEveryWayToDeclareAWorkspace(t *testing.T) {
	for want, files := range map[string][]string{
		"@s/api deep": {
			"pnpm-workspace.yaml", "packages:\r\n  - 'packages/**'\r\n  - '!**/core'\r\n",
			"packages/api/examples/a/package.json", "\uFEFF" + `{"name": "deep"}`,
		},
		"web":            {"package.json", `{"workspaces": {"packages": ["./apps/web/"]}}`},
		"@s/api @s/core": {"package.json", `{}`, "lerna.json", `{"packages": ["packages/*"]}`},
		"":               {"package.json", `{}`},
	} {
		assert.Equal(t, want, namesOf(tasks.FindWorkspace(monorepo(files...), "/w").Packages))
	}
	assert.Nil(t, tasks.FindWorkspace(monorepo(), "/elsewhere"))
}

func describe(steps []tasks.Step) string {
	var all []string
	for _, step := range steps {
		if what := cmp.Or(step.Script, strings.Join(step.Code, ", ")); what != "" || step.Unread && step.Asked {
			all = append(all, strings.TrimPrefix(step.Dir, "/w")+"#"+cmp.Or(what, "?"))
		}
	}
	return strings.Join(all, " ")
}

func TestTurboRunsWhatATaskDependsOn(t *testing.T) {
	w := tasks.FindWorkspace(monorepo(
		"turbo.json", `{"tasks": {
			// comments are allowed
			"go": {"dependsOn": ["^gen"]}, "//#gen": {}, "loop": {"dependsOn": ["loop", "^loop"]},
			"dev": {"dependsOn": ["lint"]}, "web#dev": {"with": ["@s/api#dev"], "dependsOn": ["//#gen"]},
		}}`,
		"packages/core/turbo.json", `{"pipeline": {"lint": {"dependsOn": ["gen"]}}}`,
	), "/w")
	web := w.Select([]string{"web"}, "/w")
	assert.Equal(t, "/packages/api#gen /apps/web#go", describe(w.Turbo([]string{"go"}, web, "/w")))
	assert.Equal(t, "#gen /packages/api#gen /packages/core#gen /apps/web#gen", describe(w.Turbo([]string{"gen"}, nil, "/w")))
	assert.Equal(t, "/packages/core#gen /packages/core#lint", describe(w.Turbo([]string{"lint"}, nil, "/w/packages/core/src")))
	assert.Equal(t, "#gen /packages/api#lint /packages/api#dev /apps/web#dev", describe(w.Turbo([]string{"web#dev"}, nil, "/w")))
	assert.Equal(t, "/packages/core#loop /packages/api#loop /apps/web#loop", describe(w.Turbo([]string{"loop"}, web, "/w")))
}

func TestNxRunsATargetsCommands(t *testing.T) {
	w := tasks.FindNx(monorepo(
		"nx.json", `{"targetDefaults": {"test": {"dependsOn": ["^seed"]}, "seed": {"options": {"cwd": "{projectRoot}"}}}}`,
		"libs/db/project.json", `{"name": "db", "tags": ["type:data"], "targets": {
			"seed": {"command": "fill {projectName} {args.rows}"},
			"db:up": {"executor": "nx:run-commands", "dependsOn": [{"target": "lint", "projects": "web"}],
				"options": {"commands": ["a", {"command": "b"}]}, "configurations": {"live": {"commands": ["c"]}}},
			"test": {"executor": "@nx/jest:jest"}}}`,
	), "/w/libs")
	require.NotNil(t, w)
	for target, want := range map[string]string{
		"db:seed":       "/libs/db#fill db ${TASK_UNKNOWN}",
		"db:db:up":      "/apps/web#lint #a, b",
		"db:db:up:live": "/apps/web#lint #c",
		"db:test":       "/libs/db#?",
		"web:test":      "/libs/db#fill db ${TASK_UNKNOWN} /apps/web#?",
	} {
		assert.Equal(t, want, describe(w.Nx([]string{target}, nil, "")), target)
	}
	assert.Equal(t, "db", namesOf(w.Select([]string{"tag:type:*"}, "/w")))
}

func TestNxNeedsNoFileOfItsOwn(t *testing.T) {
	w := tasks.FindNx(monorepo(), "/w")
	require.NotNil(t, w)
	assert.Equal(t, "/w/apps/web", w.Select([]string{"web"}, "/w")[0].Dir)
}
