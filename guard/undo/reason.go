package undo

import "slices"

// Reason says why something is not kept.
type Reason string

const (
	notNeeded Reason = "its content was not at stake"
	generated Reason = "it is generated"
	irregular Reason = "it is no regular file"

	unreadable Reason = "it cannot be read"
	tooLarge   Reason = "it is too large"
	tooMany    Reason = "it holds too many files"
	overShare  Reason = "the workspace has its share of the undo store already"

	noRoom     Reason = "the undo store has no room for it"
	noTime     Reason = "copying it took too long"
	unwritable Reason = "the undo store cannot be written"
	inFlux     Reason = "it was being written"
)

func (r Reason) Error() string { return string(r) }

// isGap reports whether something of worth would be gone with the file.
func (r Reason) isGap() bool {
	return !slices.Contains([]Reason{"", notNeeded, generated, irregular}, r)
}

// isPassing reports whether a later attempt may keep the file.
func (r Reason) isPassing() bool {
	return slices.Contains([]Reason{noRoom, noTime, unwritable, inFlux}, r)
}
