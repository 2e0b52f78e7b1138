package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

var otherAmpersands = strings.NewReplacer("&&", "", ">&", "", "&>", "")

// Detaches reports whether code starts a command in the background, which may outlast it.
func Detaches(code string) bool {
	if !strings.Contains(otherAmpersands.Replace(code), "&") {
		return false
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(code), "")
	if err != nil {
		return true
	}
	for node := range syntax.Preorder(file) {
		if statement, ok := node.(*syntax.Stmt); ok && statement.Background {
			return true
		}
	}
	return false
}
