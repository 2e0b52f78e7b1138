// Package platform takes the built programs through install, hook, check and undo on
// the system that runs it, with no host and no network:
//
//	go test -tags e2e ./e2e/platform
//
// The package above it runs the same tests for Windows, under Wine.
package platform
