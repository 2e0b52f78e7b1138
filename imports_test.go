package sayso_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const module = "github.com/sayso-guard/sayso/"

// dependencies lists all that the packages link, themselves included. Those of this module start with "./".
func dependencies(t *testing.T, packages string) []string {
	listed, err := exec.Command("go", "list", "-deps", packages).Output()
	require.NoError(t, err, packages)
	return strings.Fields(strings.ReplaceAll(string(listed), module, "./"))
}

func TestImportsPointOneWay(t *testing.T) {
	optional := []string{"./advice", "./review"}
	program := []string{"./cmd", "./internal/app", "./internal/cli", "./internal/keys", "./internal/settings"}
	for packages, banned := range map[string][]string{
		"./guard/...": slices.Concat(optional, program, []string{"./hooks", "./internal/resident"}),
		"./rules/...": slices.Concat(optional, program, []string{"./guard", "./hooks", "./jev", "mvdan.cc/sh"}),
		"./hooks/...": slices.Concat(optional, program),
		"./jev/...":   slices.Concat(optional, []string{"./cmd", "./guard", "./hooks", "./internal", "./policies", "./rules"}),
		// It starts on every call, and each package that it links adds to that time.
		"./cmd/sayso-hook": {"./guard", "./hooks", "./rules", "github.com/open-policy-agent", "net/http", "os/user"},
	} {
		for _, dependency := range dependencies(t, packages) {
			for _, prefix := range banned {
				assert.False(t, strings.HasPrefix(dependency+"/", prefix+"/"), "%s imports %s", packages, dependency)
			}
		}
	}
}

func TestJevIsOnlyTheClientAndItsTestServer(t *testing.T) {
	own := slices.DeleteFunc(dependencies(t, "./jev/..."), func(name string) bool { return !strings.HasPrefix(name, "./") })
	assert.ElementsMatch(t, []string{"./jev", "./jev/jevtest"}, own)
}
