package call

// Result says that a call has run. Its names and ids are those of the [Call].
type Result struct {
	Host         string
	Conversation string
	ID           string
	Tool         string
	Project      string

	// Failed says that the host reported an error. The call may still have changed something.
	Failed bool

	// Background says that it goes on all the same: the host has stopped waiting for it.
	Background bool

	// Outer is the id of a call that only carried this one, and gets no result of its own.
	Outer string
}
