package paths_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sayso-guard/sayso/internal/paths"
)

func TestWithinComparesWholeNames(t *testing.T) {
	assert.True(t, paths.Within("/a/b", "/a/b"))
	assert.True(t, paths.Within("/a/b/c", "/a/b/"))
	assert.True(t, paths.Within("/a", "/"))
	assert.False(t, paths.Within("/a/bc", "/a/b"))
	assert.False(t, paths.Within("/a", "/a/b"))
	assert.False(t, paths.Within("/a", ""))
}

func TestOnlyOnesOwnHomeIsExpanded(t *testing.T) {
	assert.Equal(t, "/home/me", paths.ExpandHome("~", "/home/me"))
	assert.Equal(t, "/home/me/a", paths.ExpandHome("~/a", "/home/me"))
	assert.Equal(t, "~you/a", paths.ExpandHome("~you/a", "/home/me"))
	assert.Equal(t, "~/a", paths.ExpandHome("~/a", ""))
}
