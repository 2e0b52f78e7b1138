package wire

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestHomebrewsGitComesFirstOnMacOS(t *testing.T) {
	folders := strings.Split(searchPath("darwin"), ":")
	assert.Subset(t, folders[:slices.Index(folders, "/usr/bin")], []string{"/opt/homebrew/bin", "/usr/local/bin"})
}
