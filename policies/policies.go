// Package policies embeds the default policy: the Rego that judges effects,
// the table of what programs do, and the labels of places that matter.
package policies

import (
	"embed"
	"io/fs"
)

// Files holds *.rego with its tests, and programs/*.toml.
//
//go:embed *.rego programs/*.toml
var Files embed.FS

// Places is places.toml.
//
//go:embed places.toml
var Places string

// Review holds the Rego that judges a plugin or skill, and its tests, in the folder review.
//
//go:embed review/*.rego
var Review embed.FS

// Programs is the folder of program tables.
func Programs() fs.FS {
	folder, _ := fs.Sub(Files, "programs") // fails only for an invalid name
	return folder
}

// Requests is requests.toml.
//
//go:embed requests.toml
var Requests string
