//go:build !linux && !darwin

package undo

// listSince has no time that a program cannot set back.
func listSince(string, int64) listing { return listing{isForeign: true} }
